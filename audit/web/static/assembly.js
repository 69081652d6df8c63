// Exchange the pieces of a picture until it is whole.
import { $, all } from "./dom.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const pieceAt = (target) => target?.closest(".mosaic button");
const piecesOf = (form) => all(".mosaic button", form);
let dragged = null;

// The piece one step away. Past an edge, that is the one at the other end of the row or column.
function beside(piece, [across, down]) {
  const [pieces, cols] = [piecesOf(piece.form), Number(piece.form.dataset.cols)];
  const [at, rows] = [pieces.indexOf(piece), pieces.length / cols];
  return pieces[((Math.floor(at / cols) + down + rows) % rows) * cols + (((at % cols) + across + cols) % cols)];
}

function arrange(form, pieces) {
  $(".mosaic", form).replaceChildren(...pieces);
  form.elements.order.value = pieces.map(({ value }) => value).join(",");
}

function choose(form, piece) {
  for (const each of piecesOf(form)) each.ariaPressed = each === piece;
  $("[data-blank]", form).disabled = !piece;
}

function exchange(first, second) {
  const { form } = first;
  arrange(form, piecesOf(form).map((each) => (each === first ? second : each === second ? first : each)));
  choose(form, null);
  first.focus();
}

document.addEventListener("click", ({ target }) => {
  const form = target.closest(".assembly");
  if (!form) return;
  const [piece, chosen] = [pieceAt(target), $("[aria-pressed=true]", form)];
  if (piece && chosen) exchange(chosen, piece);
  else if (piece) choose(form, piece);
  const step = STEPS[target.dataset.shift]?.map((way) => -way);
  if (step) arrange(form, piecesOf(form).map((each) => beside(each, step)));
  if ("blank" in target.dataset && chosen) {
    for (const each of piecesOf(form)) each.classList.toggle("blank", each === chosen);
    form.elements.blank.value = chosen.value;
    choose(form, null);
    chosen.focus();
  }
});

document.addEventListener("keydown", (event) => {
  const piece = pieceAt(event.target);
  if (piece && event.key === "Escape") choose(piece.form, null);
  if (!piece || !STEPS[event.key]) return;
  event.preventDefault();
  beside(piece, STEPS[event.key]).focus();
});

// The pieces are one stop for the Tab key.
document.addEventListener("focusin", ({ target }) => {
  if (pieceAt(target)) for (const each of piecesOf(target.form)) each.tabIndex = each === target ? 0 : -1;
});

document.addEventListener("pointerdown", ({ target, clientX, clientY }) => {
  dragged = pieceAt(target) && { piece: pieceAt(target), from: [clientX, clientY] };
});

document.addEventListener("pointermove", ({ clientX, clientY }) => {
  if (dragged) dragged.piece.style.translate = `${clientX - dragged.from[0]}px ${clientY - dragged.from[1]}px`;
});

for (const name of ["pointerup", "pointercancel"]) {
  document.addEventListener(name, ({ clientX, clientY }) => {
    if (!dragged) return;
    const { piece } = dragged;
    dragged = null;
    piece.style.translate = "";
    const other = name === "pointerup" && pieceAt(document.elementFromPoint(clientX, clientY));
    if (other && other !== piece && other.form === piece.form) exchange(piece, other);
  });
}
