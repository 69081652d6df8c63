// Typing a board: on one line, row by row, or in a grid.
import { $, all, isComposing, kept, say } from "./dom.js";

const WIDEST_SURE_ROW = 5; // a line of more tiles may be a whole board
const drafts = kept(sessionStorage, "draft");
const choices = kept(localStorage, "choice");

function tilesOf(line) {
  const tiles = line.normalize("NFKC").match(/-1(?!\d)|[^\s,、・;|[\]()]+/g) ?? [];
  return tiles.length === 1 && /^[\d_x]{2,9}$/.test(tiles[0]) ? [...tiles[0]] : tiles;
}

// Whether Enter should start the board's next row. On an empty line it always ends the board.
function wantsAnotherRow(text) {
  const lines = text.split("\n");
  if (/[/／;|]/.test(text) || !lines.at(-1).trim()) return false;
  const rows = lines.map(tilesOf);
  const [tiles, width] = [rows.flat(), rows[0].length];
  const tooHigh = tiles.filter((tile) => Number(tile) > tiles.length).length;
  const sizes = $("[data-sizes]")?.dataset.sizes.split(" ").map((size) => size.split("x").map(Number)) ?? [];
  if (rows.length === 1) {
    const fillsASize = !tooHigh && sizes.some(([down, across]) => down * across === width);
    const isRow = tiles.filter((tile) => /^(\d+|.)$/.test(tile)).length === width;
    return isRow && width >= 2 && !fillsASize && (width <= WIDEST_SURE_ROW || tooHigh > width / 3);
  }
  if (!tooHigh && sizes.some(([down, across]) => down === rows.length && across === width)) return false;
  return rows.length < width || tooHigh > 1;
}

export const boardInGrid = (table) =>
  all("tr", table)
    .map((row) => all("input", row).map((cell) => cell.value.trim() || "_").join(" "))
    .join("/");

const gridOf = (field) => $("table", field.closest(".field") ?? field);

export function setText(field, text) {
  field.value = text;
  field.rows = Math.min(text.split("\n").length, 8);
  drafts.set(field.id, text);
  const tiles = text.split(/[/\n]/).flatMap(tilesOf);
  const cells = gridOf(field) ? all("input", gridOf(field)) : [];
  cells.forEach((cell, at) => (cell.value = tiles.length === cells.length && tiles[at] !== "_" ? tiles[at] : ""));
  field.hidden = cells.length > 0 && (!text || tiles.length === cells.length);
}

export function focusOn(field) {
  (field.hidden ? $("input", gridOf(field)) : field).focus();
}

function layOutGrids() {
  const [rows, cols] = $("#layout").value.split("x").map(Number);
  choices.set("layout", $("#layout").value);
  for (const field of all(".field textarea")) {
    gridOf(field)?.remove();
    if (rows) {
      const table = Object.assign(document.createElement("table"), { className: "board editable" });
      for (let row = 1; row <= rows; row++) {
        const line = table.insertRow();
        for (let col = 1; col <= cols; col++) {
          const cell = document.createElement("input");
          Object.assign(cell, { inputMode: "numeric", autocomplete: "off", ariaLabel: say("cell", { row, col }) });
          line.insertCell().append(cell);
        }
      }
      field.before(table);
    }
    setText(field, field.value);
  }
}

function step(cell, by) {
  const cells = all("input", cell.closest("table"));
  const next = cells[cells.indexOf(cell) + by];
  next?.focus();
  next?.select();
  return Boolean(next);
}

function finish(field) {
  const next = $("[data-next]", field.form);
  if (next) next.focus();
  else field.form.requestSubmit();
}

function keyInGrid(event, table) {
  const width = table.rows[0].cells.length;
  const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key];
  const cell = event.target;
  const isNewBoard = table.closest(".field");
  if (by) step(cell, by);
  else if (event.key === " ") cell.value && step(cell, 1);
  else if (event.key === "Backspace" && !cell.value) step(cell, -1);
  else if (event.key !== "Enter" || !isNewBoard) return;
  else if (all("input", table).filter((each) => !each.value.trim()).length <= 1) finish(cell);
  else if (cell.value) step(cell, 1);
  event.preventDefault();
}

document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (isComposing(event)) return;
  if (field.matches("table.editable input")) return keyInGrid(event, field.closest("table"));
  if (event.key === "Enter" && field.matches("textarea") && !event.shiftKey) {
    if (field.selectionEnd === field.value.length && wantsAnotherRow(field.value)) return;
    event.preventDefault();
    finish(field);
  }
});

function typedIn(field, settled) {
  const table = field.closest(".field table");
  if (table) {
    const cells = all("input", table);
    const text = $("textarea", table.parentElement);
    text.value = cells.some((cell) => cell.value.trim()) ? boardInGrid(table) : "";
    drafts.set(text.id, text.value);
    // Move on once no further digit could follow.
    const number = field.value.normalize("NFKC");
    if (settled && /^\d+$/.test(number) && (number === "0" || number * 10 > cells.length)) step(field, 1);
  } else if (field.matches("textarea")) {
    field.rows = Math.min(field.value.split("\n").length, 8);
    if (field.id) drafts.set(field.id, field.value);
  }
}
document.addEventListener("input", (event) => typedIn(event.target, !event.isComposing));
document.addEventListener("compositionend", (event) => typedIn(event.target, true));
document.addEventListener("focusin", ({ target }) => target.matches("table.editable input") && target.select());

// A spreadsheet offers its cells as text and as a picture, and the text is the surer.
export function pastedAsText(event) {
  const [field, text] = [event.target, event.clipboardData.getData("text")];
  if (!field.matches("textarea, table.editable input") || !/^[\d\s]*\t[\d\s]*$|^[\d ,]+([\r\n/]+[\d ,]+)+\s*$/.test(text)) {
    return false;
  }
  const lines = text.replace(/[\r\n]+$/, "").split(/\r?\n/);
  const board = lines.map((line) => line.split("\t").map((cell) => cell.trim() || "0").join(" ")).join("/");
  const whole = $("textarea", field.form);
  if (field === whole) field.setRangeText(board, field.selectionStart, field.selectionEnd, "end");
  setText(whole, field === whole ? field.value : board);
  return true;
}

$("#layout").value = choices.get("layout") ?? "";
for (const field of all("textarea[id]")) setText(field, field.value || (drafts.get(field.id) ?? ""));
layOutGrids();
$("#layout").addEventListener("change", layOutGrids);
