// A typed board stays in the browser until the server has said that it is on disk.
import { $, copyOf, kept } from "./dom.js";
import { focusOn, setText } from "./fields.js";
import { act, refresh, tellNoAnswer } from "./server.js";

const unsent = kept(localStorage, "board"); // for any tab, so that closing this one loses nothing
const refused = kept(sessionStorage, "refused");
const held = [];
let sending = false;
let lastAdded = "";

// `look` holds the fields of a second look, if the board was typed for one.
export function addBoard(text, look) {
  // The id makes a retry harmless, and keeps the boards in order.
  const id = `k${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`;
  unsent.set(id, { id, text, look });
  hold(id);
}

// One tab at a time holds a board. Another takes it over if that tab is closed first.
function hold(id) {
  navigator.locks.request(id, async () => {
    const board = unsent.get(id);
    if (!board) return;
    const row = copyOf("#unsent");
    $("code", row).textContent = board.text;
    $("#outbox").append(row);
    await new Promise((release) => {
      held.push({ board, release });
      held.sort((first, second) => (first.board.id < second.board.id ? -1 : 1));
      sendBoards();
    });
    row.remove();
  });
}

export async function sendBoards() {
  if (sending) return;
  sending = true;
  try {
    for (let next; (next = held[0]); ) {
      const { id, text, look } = next.board;
      const answer = await act(look ? "confirm-board" : "add-board", { ...look, board: text, id });
      if (answer.look) document.dispatchEvent(new CustomEvent("looks-differ", { detail: answer.look }));
      else if (answer.problem) listRefused({ ...next.board, refusal: answer.message });
      if (answer.added) offerUndo(answer.key);
      unsent.set(id, null);
      held.splice(held.indexOf(next), 1)[0].release();
      refresh();
    }
  } catch (error) {
    tellNoAnswer(error);
  } finally {
    sending = false;
  }
}

function listRefused(board) {
  const row = copyOf("#refusal");
  const field = $("textarea", row);
  refused.set(board.id, board);
  $("p", row).textContent = board.refusal;
  setText(field, board.text);
  field.addEventListener("input", () => refused.set(board.id, { ...board, text: field.value }));
  $("form", row).addEventListener("submit", ({ submitter }) => {
    if (submitter?.name !== "discard") addBoard(field.value, board.look);
    refused.set(board.id, null);
    row.remove();
    focusOn($("#board"));
  });
  $("#refused").append(row);
}

function offerUndo(key) {
  lastAdded = key;
  $("#undo").hidden = !key;
}

$("#add").addEventListener("submit", () => {
  const text = $("#board").value.trim();
  setText($("#board"), ""); // at once, so that the next board can be typed while this one is read
  focusOn($("#board"));
  if (text) addBoard(text);
});

$("#undo").addEventListener("click", async () => {
  focusOn($("#board"));
  const answer = await act("set-aside", { key: lastAdded }).catch(tellNoAnswer);
  if (!answer.problem) offerUndo("");
  refresh();
});

refused.values().forEach(listRefused);
for (const { id } of unsent.values()) hold(id);
