/** The background's side of shared/client.js. */

/** @import { BackgroundMessage, CheckCommand, CheckEvent } from "../shared/messages.js" */
/** @import { Block, CheckRequest, PassageResult } from "../shared/protocol.js" */
import { api } from "../shared/api.js";
import { settings } from "../shared/settings.js";
import { daemon } from "./connection.js";
import { openCheckWindow, takeRequest } from "./selection.js";

/**
 * @param {chrome.runtime.Port} port
 * @param {AbortSignal} signal
 */
function serveCheck(port, signal) {
  /** @type {Block[][]} */
  const parts = [];
  /** @type {((visible: string[]) => void) | undefined} */
  let show;
  const post = (/** @type {CheckEvent} */ event) => signal.aborted || port.postMessage(event);
  const onPassages = (/** @type {PassageResult[]} */ passages) => post({ type: "passages", passages });

  /** @param {CheckRequest} request */
  async function run(request) {
    request.document.blocks = parts.flat();
    request.options.sensitivity ??= (await settings.read()).sensitivity;
    try {
      await daemon.check(request, { signal, onPassages, onStart: (given) => (show = given) });
      post({ type: "done", methods: daemon.link.status?.methods ?? {} });
    } catch (error) {
      const { code, message } = /** @type {{ code: string, message: string }} */ (error);
      post({ type: "error", code, message });
    }
  }

  port.onMessage.addListener((/** @type {CheckCommand} */ command) => {
    if (command.type === "blocks") parts.push(command.blocks);
    else if (command.type === "start") run(command.request);
    else show?.(command.visible);
  });
}

/** Answer content scripts and pages. Call it at the top level, so that their calls wake a suspended background. */
export function serveClients() {
  api.runtime.onConnect.addListener((port) => {
    const connected = new AbortController();
    port.onDisconnect.addListener(() => {
      void api.runtime.lastError;
      connected.abort();
    });
    if (port.name === "check") serveCheck(port, connected.signal);
    if (port.name === "daemon") daemon.watch((link) => port.postMessage(link), connected.signal);
  });

  api.runtime.onMessage.addListener((/** @type {BackgroundMessage} */ message, sender, respond) => {
    if (message.type === "get-site") respond(URL.parse(sender.tab?.url ?? "")?.host ?? "");
    if (message.type === "take-request") respond(takeRequest(message.ticket));
    if (message.type === "open-window") openCheckWindow(message.request);
    if (message.type === "connect") daemon.open();
    if (message.type === "start-daemon") daemon.reopen(true);
  });
}
