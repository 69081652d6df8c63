// Talk to the server, and keep the page in step with the folder.
import { $, redraw, say } from "./dom.js";

const PROGRESS_MILLISECONDS = 700;

export class NoAnswer extends Error {}

// Which rows the lists show, which of them are open, and which trial has its second look open.
export const view = { open: new Set(), look: "", show: "", find: "", trials: 0, removed: 0, files: 0 };

let drawn = { version: "", query: "" };
let drawing = Promise.resolve();
let waiting = 0;

export function tell({ message, problem, warning, progress }) {
  $("#message").textContent = progress ? say("withProgress", { message, progress }) : message;
  $("#message").classList.toggle("problem", Boolean(problem || warning));
}

export function tellNoAnswer(error) {
  if (!(error instanceof NoAnswer)) throw error;
  const answer = { message: say("noAnswer"), problem: true };
  tell(answer);
  return answer;
}

export function setConnected(connected) {
  if (connected && !$("#offline").hidden && $("#message").textContent === say("noAnswer")) tell({ message: "" });
  $("#offline").hidden = connected;
}

export async function ask(address, options = {}) {
  waiting += 1;
  try {
    const response = await fetch(address, options);
    if (response.status === 403) throw new NoAnswer(); // another folder may be served here by now
    const answer = response.status === 204 ? null : await response.json();
    setConnected(true);
    return answer;
  } catch {
    setConnected(false);
    throw new NoAnswer();
  } finally {
    waiting -= 1;
  }
}

export async function act(action, fields) {
  const answer = await ask(`do/${action}`, { method: "POST", body: new URLSearchParams(fields) });
  tell(answer);
  return answer;
}

export function refresh() {
  drawing = drawing.then(draw).catch((error) => error instanceof NoAnswer || reportError(error));
  return drawing;
}

async function draw() {
  const query = String(new URLSearchParams({ ...view, open: [...view.open] }));
  const state = await ask(`state?${query}&since=${query === drawn.query ? drawn.version : ""}`);
  if (!state) return;
  if (state.problem) return tell(state);
  drawn = { version: state.version, query };
  for (const [part, html] of Object.entries(state.parts)) redraw($(`#${part}`), html);
  document.dispatchEvent(new CustomEvent("redrawn", { detail: state }));
}

// Reading a recording can take minutes, during which every other request waits.
setInterval(async () => {
  const response = waiting && $("#offline").hidden && (await fetch("progress").catch(() => null));
  $("#busy").textContent = response?.ok ? (await response.json()).message : "";
}, PROGRESS_MILLISECONDS);
