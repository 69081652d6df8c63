"use strict";

const POLL_MILLISECONDS = 1500; // to see what another tab, or `slide-audit log`, has added
const $ = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

let version = "";
let queue = Promise.resolve();
const typed = []; // this tab's own entries, which it may undo

// Requests go one at a time, so that boards keep the order in which they were pasted.
function inTurn(work) {
  queue = queue.then(work).catch(() => {
    tell({ message: "slide-audit does not answer. Start it again: what you added before is saved.", problem: true });
  });
}

function tell({ message, problem, progress }) {
  $("#message").textContent = progress ? `${message} (${progress})` : message;
  $("#message").classList.toggle("problem", Boolean(problem));
}

async function post(address, body) {
  const answer = await (await fetch(address, { method: "POST", body })).json();
  tell(answer);
  return answer;
}

// Name a field in a way that outlives a redraw.
function placeOf(field) {
  const card = field.closest("[data-key]");
  return card?.dataset.key ? `${card.dataset.key} ${all("input, button, summary", card).indexOf(field)}` : null;
}

async function refresh(settledKey) {
  const response = await fetch(`/state?since=${version}`);
  if (response.status === 204) return;
  const state = await response.json();
  if (!response.ok) return tell(state);

  // What a person is in the middle of must survive another tab's change.
  const fields = () => all("#trials input, #trials button, #trials summary").filter(placeOf);
  const edited = fields().filter((field) => field.type === "text" && field.value !== field.defaultValue);
  const values = new Map(edited.map((field) => [placeOf(field), field.value]));
  const open = new Set(all("#trials details[open]").map((details) => $("summary", details).textContent));
  const focus = $("#trials").contains(document.activeElement) && placeOf(document.activeElement);

  version = state.version;
  $("#standing").innerHTML = state.standing;
  $("#trials").innerHTML = state.trials;
  for (const details of all("#trials details")) details.open = open.has($("summary", details).textContent);
  for (const field of fields()) {
    const place = placeOf(field);
    if (settledKey && place.startsWith(settledKey)) continue;
    if (values.has(place)) field.value = values.get(place);
    if (place === focus) field.focus({ preventScroll: true });
  }
}

function focusDoubt(key) {
  const cards = all("#trials .misread[data-key], #trials .unreadable[data-key]").filter((card) => card.dataset.key);
  const card = cards.find((each) => !key || each.dataset.key === key);
  const field = card && ($(".doubtful input", card) || $(".editor input:not([type=hidden])", card));
  (field || $("#board")).focus();
  field?.select();
  card?.scrollIntoView({ block: "nearest" });
}

function upload(files, asGoal) {
  for (const file of files) {
    inTurn(async () => {
      if (file.size > Number(document.body.dataset.mostBytes)) {
        return tell({ message: `${file.name} is over the limit of ${document.body.dataset.mostBytes / 1e6} MB.`, problem: true });
      }
      tell({ message: `Reading ${file.name}…` });
      const answer = await post(`/upload?name=${encodeURIComponent(file.name)}${asGoal ? "&goal" : ""}`, file);
      await refresh();
      if (answer.key) focusDoubt(answer.key);
    });
  }
}

function boardInGrid(form) {
  const rows = all("tr", form).map((row) => all("input", row).map((cell) => cell.value.trim() || "0").join(" "));
  return rows.join("/");
}

function askAgain(answer) {
  const form = $("#again");
  form.reset();
  form.hidden = !answer?.typings;
  $("#add").hidden = !form.hidden;
  document.body.classList.toggle("blind", !form.hidden); // the first typing must be out of sight
  if (answer?.typings) {
    for (const [name, value] of Object.entries({ ...answer.entry, typings: answer.typings })) form.elements[name].value = value;
  }
  (form.hidden ? $("#board") : form.elements.again).focus();
}

async function submit(form, fields) {
  const action = form.dataset.action;
  const answer = await post(`/do/${action}`, fields);
  if (answer.impossible) $("[name=impossible]", form).hidden = false;
  if (answer.entry) {
    if (action === "confirm-board") typed.pop();
    typed.push(answer.entry);
    $("#undo").hidden = false;
    askAgain(answer);
  } else if (answer.problem && action === "add-board") {
    $("#board").value ||= fields.get("board");
  }
  if (answer.problem) return;
  if (action === "set-goal") form.reset();
  await refresh(fields.get("key"));
  if (!answer.entry) focusDoubt();
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const fields = new URLSearchParams(new FormData(form, event.submitter));
  if (form.dataset.action === "correct" && !fields.get("board").trim()) fields.set("board", boardInGrid(form));
  if (form.id === "add") form.reset(); // at once, so that the next board can be typed while this one is read
  inTurn(() => submit(form, fields));
});

document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  // A spreadsheet offers its cells as text and as a picture, and the text is the surer.
  if (event.target.matches?.("input") && /^[\d\s]*\t[\d\s]*$|^[\d ,]+(\r?\n[\d ,]+)+\s*$/.test(text)) {
    event.preventDefault();
    const rows = text.replace(/[\r\n]+$/, "").split(/\r?\n/).map((row) => row.split("\t").map((cell) => cell.trim() || "0").join(" "));
    event.target.setRangeText(rows.join("/"), event.target.selectionStart, event.target.selectionEnd, "end");
  } else if (event.clipboardData.files.length) {
    event.preventDefault();
    upload(event.clipboardData.files, $("#goal-panel").contains(document.activeElement));
  }
});

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  upload(event.dataTransfer.files, $("#goal-panel").contains(event.target));
});

document.addEventListener("keydown", (event) => {
  const table = event.target.closest?.(".editor table");
  if (!table || event.isComposing) return;
  const width = table.rows[0].cells.length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key];
  const cells = all("input", table);
  const next = step && cells[cells.indexOf(event.target) + step];
  if (next) {
    event.preventDefault();
    next.focus();
    next.select();
  }
});

for (const [picker, asGoal] of [[$("#files"), false], [$("#goal-file"), true]]) {
  picker.addEventListener("change", () => {
    upload([...picker.files], asGoal);
    picker.value = "";
  });
}
$("#skip").addEventListener("click", () => askAgain(null));
$("#undo").addEventListener("click", () => inTurn(async () => {
  if (typed.length) await post("/do/undo-board", new URLSearchParams(typed.pop()));
  $("#undo").hidden = !typed.length;
  askAgain(null);
  await refresh();
}));

function poll() {
  inTurn(refresh);
  queue.then(() => setTimeout(poll, POLL_MILLISECONDS));
}
inTurn(async () => {
  await refresh();
  if (!$("#board").value && document.activeElement === $("#board")) focusDoubt();
});
poll();
