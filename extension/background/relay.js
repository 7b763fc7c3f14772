/** The background's side of shared/client.js. */

/** @import { BackgroundMessage, CheckCommand, CheckEvent, CheckHooks } from "../shared/messages.js" */
/** @import { Block, CheckRequest } from "../shared/protocol.js" */
import { api } from "../shared/api.js";
import { settings } from "../shared/settings.js";
import { daemon } from "./connection.js";
import { openCheckWindow, takeRequest } from "./selection.js";
import { admitFrame, commandTab, followTabs, onTabChange, stateOf, summaryOf } from "./tabs.js";

/** Each message is one task of the page that gets it, and the daemon's cache can answer for a whole book at once. */
const PART_PASSAGES = 100;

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
  /** @type {CheckHooks["onPassages"]} */
  const onPassages = (passages, methods) => {
    for (let from = 0; from < passages.length; from += PART_PASSAGES) {
      post({ type: "passages", passages: passages.slice(from, from + PART_PASSAGES), methods });
    }
  };

  /** @param {CheckRequest} request */
  async function run(request) {
    request.document.blocks = parts.flat();
    request.options.sensitivity ??= (await settings.read()).sensitivity;
    try {
      const answer = await daemon.check(request, { signal, onPassages, onStart: (given) => (show = given) });
      post({ type: "done", leftOut: answer.leftOut, fewestWords: answer.fewestWords });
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

/**
 * @param {chrome.runtime.Port} port
 * @param {number} tabId
 * @param {AbortSignal} signal
 */
function serveTab(port, tabId, signal) {
  const tell = () => stateOf(tabId).then((state) => signal.aborted || port.postMessage(state));
  onTabChange((changed = tabId) => changed === tabId && tell(), signal);
  tell();
}

/** Answer content scripts and pages. Call it at the top level, so that their calls wake a suspended background. */
export function serveClients() {
  followTabs();
  api.runtime.onConnect.addListener((port) => {
    const connected = new AbortController();
    port.onDisconnect.addListener(() => {
      void api.runtime.lastError;
      connected.abort();
    });
    if (port.name === "check") serveCheck(port, connected.signal);
    if (port.name === "frame") admitFrame(port, connected.signal);
    if (port.name.startsWith("tab:")) serveTab(port, Number(port.name.split(":")[1]), connected.signal);
    if (port.name === "daemon") daemon.watch((link) => port.postMessage(link), connected.signal);
  });

  api.runtime.onMessage.addListener((/** @type {BackgroundMessage} */ message, sender, respond) => {
    if (message.type === "get-page") {
      const { id = -1, url = "" } = sender.tab ?? {};
      respond({ site: URL.parse(url)?.host, requested: Boolean(summaryOf(id)?.page?.requested) });
    }
    if (message.type === "command") commandTab(message.tabId, message.command);
    if (message.type === "take-request") respond(takeRequest(message.ticket));
    if (message.type === "open-window") openCheckWindow(message.request);
    if (message.type === "connect") daemon.open();
    if (message.type === "start-daemon") daemon.reopen(true);
  });
}
