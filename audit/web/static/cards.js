// The controls on goals, cards and lists.
import { markCorners } from "./corners.js";
import { $, all } from "./dom.js";
import { focusOn, setText } from "./fields.js";
import { boardInGrid } from "./grid.js";
import { lookAgain } from "./second-look.js";
import { act, refresh, tellNoAnswer, view } from "./server.js";

// Someone who types boards has their eyes on the game, and would type the next one into a card.
let typesBoards = Boolean($("#board").value);
$("#add").addEventListener("input", () => (typesBoards = true));

export function focusCardUnlessTyping(key) {
  const isTyping = document.activeElement.matches("#trials :is(input, textarea), textarea:not(:placeholder-shown)");
  if (!typesBoards && !isTyping) focusCard(key);
}

// Go to a card that needs a person: this one, or else the first.
function focusCard(key) {
  const card = all("[data-needs-you]").find((each) => !key || each.dataset.key === key);
  const field = card && ["[data-first]", ".doubtful input", ".editor input:not([type=hidden])", "textarea"]
    .map((selector) => $(selector, card))
    .find(Boolean);
  if (!field || !$("#again").hidden) return false;
  field.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
  return true;
}

function fieldsOf(form, submitter) {
  const fields = new URLSearchParams(new FormData(form, submitter));
  if (form.matches(".editor") && !fields.get("board").trim() && $("table", form)) {
    fields.set("board", boardInGrid($("table", form)));
  }
  if (form.closest("#goal-panel")) {
    fields.set("size", $("#goal-size").value);
    if ($("#also").checked) fields.set("also", "yes");
  }
  return fields;
}

async function submit(form, submitter) {
  const [fields, focused] = [fieldsOf(form, submitter), document.activeElement];
  const row = form.closest(".rows > li")?.id;
  const answer = await act(submitter?.dataset.action ?? form.dataset.action, fields).catch(tellNoAnswer);
  if (answer.ask) $(`[data-ask=${answer.ask}]`, form).hidden = false;
  if (answer.problem) return form.dispatchEvent(new CustomEvent("refused", { detail: answer.message }));
  const inGoalPanel = form.closest("#goal-panel");
  if (form.id === "set-goal" && $("#goal").value === fields.get("goal")) setText($("#goal"), "");
  else if (!inGoalPanel) form.reset();
  if (inGoalPanel) $("#also").checked = false;
  hideQuestions(form);
  view.open.delete(fields.get("key"));
  await refresh();
  if (![focused, document.body].includes(document.activeElement)) return; // they have moved on
  if (row && document.getElementById(row)) $("button", document.getElementById(row)).focus();
  else if (inGoalPanel || !focusCard()) focusOn($("#board"));
}

function hideQuestions(form) {
  for (const button of all("[data-ask]", form)) button.hidden = true;
}

document.addEventListener("submit", (event) => event.preventDefault(), { capture: true });
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.action || form.ariaBusy) return;
  form.ariaBusy = "true";
  await submit(form, event.submitter).finally(() => (form.ariaBusy = null));
});

document.addEventListener("input", ({ target }) => {
  if (target.form) hideQuestions(target.form);
  if (target.matches("[data-view]")) {
    Object.assign(view, { [target.dataset.view]: target.value, trials: 0 });
    refresh();
  }
  if (target.matches(".pictures .board input")) showPiece(target);
});

// The second click of a double click would land on whatever has taken the first one's place.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  if (event.detail > 1 && button.closest("#standing, #trials, #goals") && !button.dataset.list) return event.preventDefault();
  const { toggle, list, page, look, corners, piece } = button.dataset;
  if (toggle && !view.open.delete(toggle)) view.open.add(toggle);
  if (list) view[list] = Number(page);
  if (toggle || list) refresh();
  if (look) lookAgain(JSON.parse(look));
  if (corners) markCorners(JSON.parse(corners));
  if (piece !== undefined) pick(button);
});

// In a picture puzzle, a cell is settled by choosing the piece that it shows.
const chosenCells = new WeakMap();

document.addEventListener("focusin", ({ target }) => {
  if (!target.matches(".pictures .board input")) return;
  chosenCells.set(target.form, target);
  for (const cell of all("td", target.form)) cell.classList.toggle("chosen", cell.contains(target));
  $(".closeup img", target.form).src = target.dataset.closeup;
});

function showPiece(cell) {
  const piece = all("[data-piece]", cell.form).find((each) => each.dataset.piece === cell.value.trim());
  cell.style.backgroundImage = piece && $("img", piece) ? `url(${$("img", piece).src})` : "";
}

function pick(button) {
  const cells = all(".board input", button.form);
  const cell = chosenCells.get(button.form) ?? $(".doubtful input", button.form) ?? cells[0];
  cell.value = button.dataset.piece;
  showPiece(cell);
  (cells.slice(cells.indexOf(cell) + 1).find((each) => each.closest(".doubtful")) ?? cell).focus();
}
