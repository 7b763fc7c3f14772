import { daemon } from "../background/connection.js";
import { takesScans } from "../shared/readiness.js";
import { messagesIn } from "./messages.js";
import { scanMessage } from "./scan-message.js";

/**
 * Scan a folder's messages, newest first, and yield the outcome of each. It waits for a daemon that is away.
 * @param {string} folderId
 * @param {AbortSignal} signal
 */
export async function* scanFolder(folderId, signal) {
  const list = await messenger.messages.list(folderId, { sortType: "date", sortOrder: "descending" });
  for await (const message of messagesIn(list)) {
    let outcome;
    do {
      await daemon.ready(signal);
      outcome = await scanMessage(message, signal).catch(() => null);
      signal.throwIfAborted();
    } while (!outcome && !takesScans(daemon.link));
    yield outcome ?? "unreadable";
  }
}
