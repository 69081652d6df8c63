// The keys of every grid, whether it takes a new board or mends an old one.
//
// The focus moves on as soon as a number is whole, so the Space after it may mark the blank (283641 57) or only
// part two numbers (2 8 3). Later keys can tell which. So the cells are filled anew, at each key, from all the
// keys that were typed since the person last chose a cell.
import { all, isComposing, say } from "./dom.js";

const CELL = "table.editable input";
const [SPACE, TAB, SEPARATORS] = [" ", "\t", ",、・/;|"];
let typing = null;

export const cellsOf = (table) => all("input", table);
const valuesOf = (cells) => cells.map((cell) => cell.value);

export const boardInGrid = (table) =>
  all("tr", table)
    .map((row) => cellsOf(row).map((cell) => cell.value.trim() || "_").join(" "))
    .join("/");

export function newGrid(rows, cols) {
  const table = Object.assign(document.createElement("table"), { className: "board editable" });
  table.dataset.highest = rows * cols;
  for (let row = 1; row <= rows; row++) {
    const line = table.insertRow();
    for (let col = 1; col <= cols; col++) {
      const cell = document.createElement("input");
      Object.assign(cell, { inputMode: "numeric", autocomplete: "off", ariaLabel: say("cell", { row, col }) });
      line.insertCell().append(cell);
    }
  }
  return table;
}

export function fillGrid(table, tiles) {
  cellsOf(table).forEach((cell, at) => {
    cell.value = tiles[at] ?? "";
    cell.setCustomValidity("");
  });
}

// What the keys put in each cell, and whether the last may still grow. `highest` is 0 where tiles show words.
function read(keys, highest) {
  const entries = [];
  let [tile, isRunTogether] = [null, false];
  const canTake = (key) => tile && (!highest || (tile.text > 0 && Number(tile.text + key) <= highest));
  for (const key of keys) {
    if (key === SPACE || key === TAB) {
      if (!canTake("0")) entries.push({ text: key, mayOnlyPart: Boolean(tile) });
      tile = null;
    } else if (SEPARATORS.includes(key)) {
      tile = null;
    } else if (canTake(key)) {
      tile.text += key;
    } else {
      isRunTogether ||= Boolean(tile);
      entries.push((tile = { text: key }));
    }
  }
  const sure = entries.filter((entry) => !entry.mayOnlyPart);
  const hasBlank = sure.some(({ text }) => ["0", "_", SPACE, TAB].includes(text));
  return { texts: (isRunTogether && !hasBlank ? entries : sure).map(({ text }) => text), canGrow: canTake("0") };
}

function typingAt(cell) {
  const cells = cellsOf(cell.closest("table"));
  if (typing?.cell !== cell || String(typing.after) !== String(valuesOf(cells))) {
    typing = { cell, cells, start: cells.indexOf(cell), keys: "", before: valuesOf(cells), after: valuesOf(cells) };
  }
  return typing;
}

// Show these keys in the cells, and tell whether a cell is left to type in.
function show(keys) {
  const { cells, start, before } = typing;
  const { texts, canGrow } = read(keys, Number(cells[0].closest("table").dataset.highest));
  const [after, last] = [[...before], cells.length - 1];
  texts.forEach((text, offset) => {
    const at = start + offset;
    if (at > last) after[last] += text.trim() && `?${text}`; // too many tiles must not pass for a board
    else if (text !== TAB) after[at] = text.trim();
  });
  const next = start + texts.length - (canGrow ? 1 : 0);
  Object.assign(typing, { keys, after, cell: cells[Math.min(next, last)] });
  cells.forEach((cell, at) => {
    if (cell.value === after[at]) return;
    cell.value = after[at];
    cell.dispatchEvent(new Event("input", { bubbles: true }));
  });
  // One of the spaces may have been meant for the blank, which would then slip to the end.
  const lacksBlank = keys.includes(SPACE) && texts.length === last && !start && after.every((text, at) => (at < last) === Boolean(text));
  cells[last].setCustomValidity(lacksBlank ? say("whereIsTheBlank") : "");
  typing.cell.focus();
  if (!canGrow) typing.cell.select();
  return next <= last;
}

const type = (text) => show(typing.keys + text.normalize("NFKC"));

function onKey(event) {
  const [cell, { key }] = [event.target, event];
  const { cells, keys } = typingAt(cell);
  const width = cell.closest("tr").cells.length;
  const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width, Backspace: cell.value ? 0 : -1 }[key];
  if (keys && (key === "ArrowRight" || (key === "Tab" && !event.shiftKey))) {
    if (!type(TAB) && key === "Tab") return;
  } else if (keys && key === "Backspace") {
    show(keys.slice(0, -1));
  } else if (by) {
    cells[cells.indexOf(cell) + by]?.focus();
  } else if (key !== "Enter") {
    return;
  } else if (cells.filter((each) => !each.value.trim()).length > 1) {
    type(SEPARATORS[0]);
  } else if (cells.at(-1).reportValidity()) {
    cell.dispatchEvent(new Event("finished", { bubbles: true }));
  }
  event.preventDefault();
}

function inGrids(type, listener) {
  document.addEventListener(type, (event) => event.target.matches?.(CELL) && listener(event));
}

inGrids("keydown", (event) => isComposing(event) || onKey(event));
inGrids("beforeinput", (event) => {
  if (!event.data || /Composition/.test(event.inputType)) return;
  event.preventDefault();
  typingAt(event.target);
  type(event.data);
});
inGrids("compositionstart", ({ target }) => typingAt(target));
inGrids("compositionend", ({ data }) => typing && type(data));
inGrids("pointerdown", () => (typing = null));
inGrids("focusin", ({ target }) => {
  if (typing?.cell === target) return; // the person is back from the game's window
  typing = null;
  target.select();
});
