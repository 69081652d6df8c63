// A typed board stays in the browser until the server has said that it is on disk.
import { $, copyOf, kept, say } from "./dom.js";
import { focusOn, setText } from "./fields.js";
import { forgetLook, lookAgainWhenFree } from "./second-look.js";
import { NoAnswer, act, refresh, tell } from "./server.js";

const stored = kept(localStorage, "board");
const boards = [];
let sending = false;
let lastAdded = "";

function hold(board) {
  board.row = copyOf("#unsent");
  const field = $("input", board.row);
  field.value = board.text;
  field.addEventListener("input", () => save(board, { text: field.value }));
  $("form", board.row).addEventListener("submit", (event) => {
    event.preventDefault();
    event.stopPropagation();
    drop(board);
    if (event.submitter?.name !== "discard") add(field.value);
    focusOn($("#board"));
  });
  boards.push(board);
  $("#outbox").append(board.row);
  save(board, {});
}

function save(board, change) {
  const { id, text, refusal } = Object.assign(board, change);
  stored.set(id, { id, text, refusal });
  $("p", board.row).textContent = refusal ?? say("notSavedYet");
  $("input", board.row).readOnly = !refusal;
  board.row.classList.toggle("refused", Boolean(refusal));
}

function drop(board) {
  boards.splice(boards.indexOf(board), 1);
  stored.set(board.id, null);
  board.row.remove();
}

function add(text) {
  // The id makes a retry harmless, and keeps the boards in order.
  hold({ id: `k${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`, text });
  sendBoards();
}

export async function sendBoards() {
  if (sending) return;
  sending = true;
  try {
    for (let board; (board = boards.find((each) => !each.refusal)); ) {
      const answer = await act("add-board", { board: board.text, id: board.id });
      if (!answer.problem) {
        drop(board);
        offerUndo(answer.key);
        lookAgainWhenFree(answer);
      } else if ($("#board").value || board !== boards.at(-1)) {
        save(board, { refusal: answer.message });
      } else {
        setText($("#board"), board.text);
        drop(board);
      }
      refresh();
    }
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    tell({ message: say("noAnswer"), problem: true });
  } finally {
    sending = false;
  }
}

function offerUndo(key) {
  lastAdded = key;
  $("#undo").hidden = !key;
}

$("#add").addEventListener("submit", (event) => {
  event.preventDefault();
  event.stopPropagation();
  const text = $("#board").value.trim();
  setText($("#board"), ""); // at once, so that the next board can be typed while this one is read
  focusOn($("#board"));
  if (text) add(text);
});

$("#undo").addEventListener("click", async () => {
  const answer = lastAdded && (await act("set-aside", { key: lastAdded }).catch(() => null));
  if (!answer || answer.problem) return;
  forgetLook(lastAdded);
  offerUndo("");
  focusOn($("#board"));
  refresh();
});

stored.values().forEach(hold);
