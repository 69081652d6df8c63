// Mark where the board is, on an image in which it was not found. Places are shares of the image's sides.
import { $, all } from "./dom.js";
import { ask, tell } from "./server.js";

const dialog = $("#corners");
const form = $("form", dialog);
const handles = all(".handle", dialog);
const START = [[0.2, 0.2], [0.8, 0.2], [0.8, 0.8], [0.2, 0.8]];
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const inside = (place) => place.map((share) => Math.min(Math.max(share, 0), 1));
let corners = START;

export async function markCorners({ key, found, rows, cols }) {
  const answer = await ask(`image/${key}/size`).catch(() => null);
  if (!answer?.size) return answer && tell(answer);
  form.reset();
  $(".problem", dialog).textContent = "";
  corners = found?.map((point) => point.map((pixels, axis) => pixels / answer.size[axis])) ?? [...START];
  corners = corners.map(inside);
  for (const [name, value] of Object.entries({ key, rows, cols })) form.elements[name].value = value;
  $("img", dialog).src = `image/${key}?whole`;
  draw();
  dialog.showModal();
}

// The perspective map that takes the unit square to the four corners.
function projection([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2) || 1e-9;
  const g = (skewX * (y3 - y2) - skewY * (x3 - x2)) / area;
  const h = (skewY * (x1 - x2) - skewX * (y1 - y2)) / area;
  return (u, v) =>
    [[x0, x1, x3], [y0, y1, y3]].map(
      ([start, right, down]) => ((right * (1 + g) - start) * u + (down * (1 + h) - start) * v + start) / (g * u + h * v + 1),
    );
}

// Rings that go round clockwise keep their order, which may tell which way is up. Others start at the top left.
function clockwise(points) {
  const [middleX, middleY] = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis] / 4, 0));
  const angle = ([x, y]) => Math.atan2(y - middleY, x - middleX);
  const round = [...points].sort((first, second) => angle(first) - angle(second));
  const isRound = points.every((point, at) => round[(round.indexOf(point) + 1) % 4] === points[(at + 1) % 4]);
  return isRound ? points : round;
}

function draw() {
  const count = (name) => Math.min(Math.max(Number(form.elements[name].value) || 2, 2), 20);
  const [rows, cols, at] = [count("rows"), count("cols"), projection(clockwise(corners))];
  form.elements.corners.value = clockwise(corners).flat().join(",");
  form.elements.blank.max = rows * cols;
  handles.forEach(({ style }, index) => ([style.left, style.top] = corners[index].map((share) => `${share * 100}%`)));
  const cells = Array.from({ length: rows * cols }, (_, index) => {
    const [row, col] = [Math.floor(index / cols), index % cols];
    const cell = document.createElementNS($("svg", dialog).namespaceURI, "polygon");
    const points = [[0, 0], [1, 0], [1, 1], [0, 1]].map(([x, y]) => at((col + x) / cols, (row + y) / rows));
    cell.setAttribute("points", points.join(" "));
    const isBlank = Number(form.elements.blank.value) === index + 1;
    cell.classList.toggle("blank", isBlank);
    cell.addEventListener("click", () => {
      form.elements.blank.value = isBlank ? "" : index + 1;
      draw();
    });
    return cell;
  });
  $("svg", dialog).replaceChildren(...cells);
}

function move(index, place) {
  corners[index] = inside(place);
  draw();
}

handles.forEach((handle, index) => {
  handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
  handle.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    const box = $("img", dialog).getBoundingClientRect();
    if (handle.hasPointerCapture(pointerId)) move(index, [(clientX - box.x) / box.width, (clientY - box.y) / box.height]);
  });
  handle.addEventListener("keydown", (event) => {
    if (!NUDGES[event.key]) return;
    event.preventDefault();
    move(index, corners[index].map((share, axis) => share + NUDGES[event.key][axis] * (event.shiftKey ? 0.02 : 0.002)));
  });
});

form.addEventListener("input", draw);
form.addEventListener("submit", () => dialog.close());
form.addEventListener("refused", ({ detail }) => {
  $(".problem", dialog).textContent = detail;
  dialog.showModal();
});
$("[data-close]", dialog).addEventListener("click", () => dialog.close());
