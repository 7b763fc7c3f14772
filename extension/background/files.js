/** "Check a file" opens the daemon's own page for files, with the tab's PDF in it if that can be had. */

/** @import { BackgroundMessage } from "../shared/messages.js" */
import { api } from "../shared/api.js";
import { tellTab } from "../shared/client.js";
import { daemon } from "./connection.js";

/** @param {number} [pdfTabId] */
async function openFilePage(pdfTabId) {
  const file = pdfTabId === undefined ? null : await tellTab(pdfTabId, { type: "get-pdf" }, 0);
  await api.tabs.create({ url: await daemon.filePage(file ?? {}) });
}

/** The answer is the cause of a failure, or else empty. */
export function serveFiles() {
  api.runtime.onMessage.addListener((/** @type {BackgroundMessage} */ message, _sender, respond) => {
    if (message.type !== "check-file") return false;
    openFilePage(message.pdfTabId).then(
      () => respond(""),
      (error) => respond(error.message),
    );
    return true;
  });
}
