import "./assembly.js";
import { focusCardUnlessTyping } from "./cards.js";
import { $ } from "./dom.js";
import { focusOn } from "./fields.js";
import { sendBoards } from "./outbox.js";
import { refresh } from "./server.js";
import { isUploading, sendFiles } from "./uploads.js";

const POLL_MILLISECONDS = 1500; // to see what another tab, or `slide-audit log`, has added

async function poll() {
  if (!isUploading()) await refresh();
  if ($("#offline").hidden) {
    sendBoards();
    sendFiles();
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

if ($("#again").hidden) focusOn($("#board"));
const first = document.activeElement;
await poll();
if (document.activeElement === first) focusCardUnlessTyping();
