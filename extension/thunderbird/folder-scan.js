/** @import { Outcome } from "./scan-message.js" */
import { daemon } from "../background/connection.js";
import { messagesIn } from "./messages.js";
import { isDaemonAway, scanMessage } from "./scan-message.js";

/**
 * Scan a folder's messages, newest first, and yield the outcome of each. It waits for a daemon that is away.
 * @param {string} folderId
 * @param {AbortSignal} signal
 */
export async function* scanFolder(folderId, signal) {
  const list = await messenger.messages.list(folderId, { sortType: "date", sortOrder: "descending" });
  for await (const message of messagesIn(list)) {
    /** @type {Outcome | null} */
    let outcome;
    do {
      await daemon.ready(signal);
      outcome = await scanMessage(message, signal).catch((error) => (isDaemonAway(error) ? null : "unreadable"));
      signal.throwIfAborted();
    } while (!outcome);
    yield outcome;
  }
}
