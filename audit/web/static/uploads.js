// Pasted, dropped and chosen files, and the list that says what became of each.
import { focusCardUnlessTyping } from "./cards.js";
import { $, copyOf, kept, say } from "./dom.js";
import { pastedAsText } from "./fields.js";
import { ask, refresh, tell, tellNoAnswer } from "./server.js";

const MOST_RECEIPTS = 2000;
const stored = kept(localStorage, "receipts");
const receipts = stored.get("all") ?? [];
const unsent = [];
let sending = false;

export const isUploading = () => sending;

function showReceipts() {
  stored.set("all", receipts.filter((receipt) => !receipt.waiting).slice(0, MOST_RECEIPTS));
  $("#receipts").hidden = !receipts.length;
  $("#receipts ul").replaceChildren(
    ...receipts.map((receipt) => {
      const row = copyOf("#receipt");
      $("b", row).textContent = [...new Set([receipt.name, receipt.file])].filter(Boolean).join(" → ") || say("pasted");
      $("span", row).textContent = receipt.message;
      row.classList.toggle("problem", Boolean(receipt.problem));
      return row;
    }),
  );
}

// What a file gave can change: it is read with the files that follow it, and may be mended or removed.
async function updateReceipts() {
  const saved = receipts.filter((receipt) => receipt.file);
  if (!saved.length) return;
  const body = new URLSearchParams(saved.map((receipt) => ["file", receipt.file]));
  const outcomes = await ask("outcomes", { method: "POST", body }).catch(() => ({}));
  for (const receipt of saved) Object.assign(receipt, outcomes[receipt.file]);
  showReceipts();
}

// A browser calls every pasted image "image.png", so its receipt goes by the name that it is saved under.
function upload(files, asGoal, arePasted = false) {
  const nameOf = (file) => (arePasted && /^image\.\w+$/.test(file.name) ? "" : file.name);
  const added = [...files].map((file) => ({ name: nameOf(file), message: say("notSavedYet"), waiting: true }));
  const also = asGoal && $("#also").checked;
  receipts.unshift(...added);
  unsent.push(...[...files].map((file, at) => ({ file, asGoal, also, receipt: added[at] })));
  if (asGoal) $("#also").checked = false;
  showReceipts();
  sendFiles();
}

async function send({ file, asGoal, also, receipt }) {
  const query = new URLSearchParams({ name: file.name, length: file.size });
  if (asGoal) query.set("goal", "");
  if (also) query.set("also", "");
  if (unsent.length > 1) query.set("more", ""); // a batch is read in one go, after its last file
  const readable = await file.slice(0, 1).arrayBuffer().catch(() => null);
  if (!readable) return { message: say("notAFile"), problem: true };
  tell({ message: say("reading", { name: receipt.name || say("pasted") }) });
  // A browser shows no answer that comes before the whole body is sent, so ask about the limit first.
  const verdict = await ask(`upload/allowed?${query}`, { method: "POST", body: file.slice(0, 512) });
  return verdict.problem ? verdict : ask(`upload?${query}`, { method: "POST", body: file });
}

export async function sendFiles() {
  if (sending || !unsent.length) return;
  sending = true;
  let answer;
  try {
    while (unsent.length) {
      answer = await send(unsent[0]);
      const { message, problem, file } = answer;
      Object.assign(unsent.shift().receipt, { message, problem, file, waiting: false });
      tell(answer);
      showReceipts();
    }
  } catch (error) {
    tellNoAnswer(error);
  } finally {
    sending = false;
  }
  await refresh();
  if (answer?.key) focusCardUnlessTyping(answer.key);
}

document.addEventListener("paste", (event) => {
  if (pastedAsText(event)) return event.preventDefault();
  if (!event.clipboardData.files.length) return;
  event.preventDefault();
  upload(event.clipboardData.files, $("#goal-panel").contains(document.activeElement), true);
});

function showDropZone(event) {
  const over = event?.type === "dragover";
  const onGoal = over && $("#goal-panel").contains(event.target);
  $("#goal-panel").classList.toggle("dropping", onGoal);
  $("#add-panel").classList.toggle("dropping", over && !onGoal);
}
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    showDropZone(event);
    if (type === "drop") upload(event.dataTransfer.files, $("#goal-panel").contains(event.target));
  });
}

for (const [picker, asGoal] of [[$("#files"), false], [$("#goal-file"), true]]) {
  picker.addEventListener("change", () => {
    upload(picker.files, asGoal);
    picker.value = "";
  });
}

$("#receipts button").addEventListener("click", () => {
  receipts.splice(0, Infinity, ...receipts.filter((receipt) => receipt.waiting));
  showReceipts();
});
document.addEventListener("redrawn", updateReceipts);
addEventListener("beforeunload", (event) => unsent.length && event.preventDefault());
showReceipts();
