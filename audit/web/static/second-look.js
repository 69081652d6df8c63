// A failing board is typed again, with the first typing out of sight. Only the person opens a look.
import { $, kept } from "./dom.js";
import { focusOn, setText } from "./fields.js";
import { addBoard } from "./outbox.js";
import { view } from "./server.js";

const stored = kept(sessionStorage, "look");
const typings = kept(sessionStorage, "typings"); // of the boards whose typings differ so far, by key
const form = $("#again");

function show(look) {
  stored.set("open", look);
  view.look = look?.key ?? "";
  form.hidden = !look;
  $("#add").hidden = Boolean(look);
  $("#again-title").textContent = look?.title ?? "";
  document.body.classList.toggle("blind", Boolean(look));
}

function close() {
  form.reset();
  setText($("#again-board"), "");
  show(null);
}

export function lookAgain(look) {
  show(look);
  focusOn($("#again-board"));
}

// The look closes at once, since the next keys may be the next board.
form.addEventListener("submit", () => {
  const { key, board } = stored.get("open");
  const earlier = typings.get(key)?.startsWith(`${board}\n`) ? typings.get(key) : board;
  addBoard($("#again-board").value, { key, typings: earlier, top_right: form.elements.top_right.value });
  close();
  focusOn($("#board"));
});

$("#later").addEventListener("click", () => {
  close();
  focusOn($("#board"));
});

document.addEventListener("looks-differ", ({ detail }) => typings.set(detail.key, detail.typings));

// A new goal, or a change in another tab, can make a look needless.
document.addEventListener("redrawn", ({ detail: { look: now } }) => {
  const look = stored.get("open");
  if (look?.key === now.key && look.verdict !== now.verdict) close();
});

if (stored.get("open")) lookAgain(stored.get("open"));
