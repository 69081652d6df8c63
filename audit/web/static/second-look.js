// A failing board is typed again, with the first typing out of sight.
import { $, kept } from "./dom.js";
import { focusOn, setText } from "./fields.js";
import { act, refresh } from "./server.js";

const stored = kept(sessionStorage, "look");
const form = $("#again");
const due = [];

export function lookAgain(look) {
  stored.set("open", look);
  form.hidden = !look;
  $("#add").hidden = Boolean(look);
  document.body.classList.toggle("blind", Boolean(look));
  if (look) $("#again-title").textContent = look.title;
  focusOn(look ? $("#again-board") : $("#board"));
}

// Someone who is typing is not interrupted: the look then opens after their next board.
export function lookAgainWhenFree(answer) {
  if (answer?.look) due.push(answer.look);
  const busy = $("#board").value || !$("#add").contains(document.activeElement);
  if (due.length && form.hidden && !busy) lookAgain(due.shift());
}

export const forgetLook = (key) => due.splice(0, Infinity, ...due.filter((look) => look.key !== key));

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  event.stopPropagation();
  if (form.ariaBusy) return; // the same typing, sent twice, is no agreement
  form.ariaBusy = "true";
  const answer = await act("confirm-board", { ...stored.get("open"), ...Object.fromEntries(new FormData(form)) })
    .catch(() => null)
    .finally(() => (form.ariaBusy = null));
  if (!answer?.key) return;
  form.reset();
  setText($("#again-board"), "");
  await refresh();
  lookAgain(answer.look ?? due.shift() ?? null);
});

$("#later").addEventListener("click", () => {
  due.length = 0;
  lookAgain(null);
});

if (stored.get("open")) lookAgain(stored.get("open"));
