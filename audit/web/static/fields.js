// Typing a board: on one line, row by row, or in a grid.
import { $, all, isComposing, kept } from "./dom.js";
import { boardInGrid, cellsOf, fillGrid, newGrid } from "./grid.js";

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

const gridOf = (field) => $("table", field.closest(".field") ?? field);

export function setText(field, text) {
  field.value = text;
  noteText(field);
  const [grid, tiles] = [gridOf(field), text.split(/[/\n]/).flatMap(tilesOf)];
  const fits = grid && tiles.length === cellsOf(grid).length;
  if (grid) fillGrid(grid, fits ? tiles.map((tile) => tile.replace("_", "")) : []);
  field.hidden = Boolean(grid && (fits || !text));
}

function noteText(field) {
  field.rows = Math.min(field.value.split("\n").length, 8);
  if (field.id) drafts.set(field.id, field.value);
}

export function focusOn(field) {
  (field.hidden ? $("input", gridOf(field)) : field).focus();
}

function layOutGrids() {
  const [rows, cols] = $("#layout").value.split("x").map(Number);
  choices.set("layout", $("#layout").value);
  for (const field of all(".field textarea")) {
    gridOf(field)?.remove();
    if (rows) field.before(newGrid(rows, cols));
    setText(field, field.value);
  }
}

function finish(field) {
  const next = $("[data-next]", field.form);
  if (next) next.focus();
  else field.form.requestSubmit();
}

document.addEventListener("finished", ({ target }) => finish(target));
document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (event.key !== "Enter" || event.shiftKey || isComposing(event) || !field.matches("textarea")) return;
  if (field.selectionEnd === field.value.length && wantsAnotherRow(field.value)) return;
  event.preventDefault();
  finish(field);
});

// The text field beside a grid holds the grid's board, even while it is hidden.
document.addEventListener("input", ({ target }) => {
  const grid = target.closest(".field table");
  const field = grid ? $("textarea", grid.parentElement) : target;
  if (grid) field.value = cellsOf(grid).some((cell) => cell.value.trim()) ? boardInGrid(grid) : "";
  if (field.matches("textarea")) noteText(field);
});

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
