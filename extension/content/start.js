/** Runs Ghostlight in a frame as the settings say, and answers the background and the popup. */

/** @import { FrameCommand, Summary, TabMessage } from "../shared/messages.js" */
/** @import { Source } from "./types.js" */
import { api } from "../shared/api.js";
import { stayConnected, tellBackground } from "../shared/client.js";
import { settings } from "../shared/settings.js";
import { sleep } from "../shared/signals.js";
import { Frame } from "./frame.js";
import { isPdf, readPdf } from "./pdf.js";
import { hasFocus, hasSelection } from "./selection.js";
import { coalesced } from "./slices.js";

const STARTED = "ghostlightStarted";
const REPORT_MS = 50;
const isTop = window === window.top;

/** The site in the address bar, whose switch and whose "Scan now" also hold for the frames in it. */
async function topPage() {
  return isTop ? { site: location.host, requested: false } : await tellBackground({ type: "get-page" });
}

async function isSiteEnabled() {
  const { disabledSites } = await settings.read();
  return !disabledSites.length || !disabledSites.includes((await topPage()).site);
}

class Controller {
  #id = String(Math.random());
  /** @type {chrome.runtime.Port | null} */
  #port = null;
  #presence = new AbortController();
  #requested;
  /** Until the settings have been read. */
  #undecided = true;
  #lastReport = "";
  #life = new AbortController();
  /** @type {Element | null} */
  #root = null;
  #source;
  #allowed;
  #frame;

  /**
   * @param {Source} source
   * @param {() => Promise<boolean>} allowed
   * @param {boolean} requested
   */
  constructor(source, allowed, requested) {
    this.#source = source;
    this.#allowed = allowed;
    this.#requested = requested;
    this.#frame = this.#createFrame();
    settings.watch(async (now, before) => {
      const newlyOff = now.disabledSites.filter((site) => !before.disabledSites.includes(site));
      if (newlyOff.length && newlyOff.includes((await topPage()).site)) this.#requested = false;
      this.reconsider();
    });
    api.runtime.onMessage.addListener((message, _sender, respond) => this.#answer(message, respond));
    if (Reflect.get(document, "prerendering")) document.addEventListener("prerenderingchange", () => this.#arrive());
    else this.#arrive();
  }

  async #arrive() {
    this.#presence = new AbortController();
    /** @param {chrome.runtime.Port | null} port */
    const onPort = (port) => {
      this.#port = port;
      this.#lastReport = "";
      this.#report();
    };
    stayConnected("frame", (command) => this.#obey(command), this.#presence.signal, onPort);
    if (!isTop && !(await this.#scansUnasked())) this.#requested ||= (await topPage()).requested;
    this.reconsider();
  }

  /** A page in the back-forward cache does no work, and starts afresh when it returns. */
  #leave() {
    this.#port = null;
    this.#undecided = true;
    this.#presence.abort();
    this.#frame.rest();
  }

  #createFrame() {
    this.#life = new AbortController();
    this.#root = document.documentElement;
    const { signal } = this.#life;
    // Before the listeners that use it: Firefox can cut a script short when the page is left.
    const frame = new Frame(
      this.#source,
      { onChange: () => this.#report(), onLayout: () => this.#checkHealth() },
      signal,
    );
    window.addEventListener("pagehide", ({ isTrusted }) => isTrusted && this.#leave(), { signal });
    window.addEventListener("pageshow", ({ isTrusted, persisted }) => isTrusted && persisted && this.#arrive(), {
      signal,
    });
    return frame;
  }

  #checkHealth() {
    // An updated or removed extension leaves its old content scripts running, without an id.
    if (!api.runtime?.id) this.#life.abort();
    // `document.open()` replaces the root and drops every listener.
    else if (document.documentElement && document.documentElement !== this.#root) {
      this.#life.abort();
      this.#frame = this.#createFrame();
      this.reconsider();
    }
  }

  async #scansUnasked() {
    const [{ automatic }, allowed] = await Promise.all([settings.read(), this.#allowed()]);
    return automatic && allowed;
  }

  /** Start or stop scanning, as the settings now say. */
  async reconsider() {
    const [{ sensitivity }, unasked] = await Promise.all([settings.read(), this.#scansUnasked()]);
    this.#undecided = false;
    if (this.#requested || unasked) this.#frame.scan(sensitivity);
    else this.#frame.stopScanning();
    this.#report();
  }

  /**
   * Returns whether the answer is still to come.
   * @param {TabMessage} message
   * @param {(answer: unknown) => void} respond
   */
  #answer(message, respond) {
    if (message.type === "check-selection" && hasSelection() && (hasFocus() || !message.onlyIfFocused)) {
      this.#frame.checkSelection();
      respond(true);
    }
    if (message.type === "scan") {
      this.#requested = true;
      this.reconsider();
    }
    if (message.type === "get-pdf") readPdf().then(respond, () => respond(null));
    return message.type === "get-pdf";
  }

  /** @param {FrameCommand} command */
  #obey(command) {
    if (command.type === "close-card") this.#frame.closeCard();
    if (command.type === "forget-visits") this.#frame.forgetVisits();
    if (command.type === "next-mark") this.#frame.goToMark();
    if (command.type === "open-mark") this.#frame.goToMark(command.key);
    if (command.type === "check-quoted") this.#frame.checkQuoted();
  }

  #report = coalesced(async () => {
    if (!api.runtime?.id || !this.#port) return;
    const site = location.protocol.startsWith("http") ? location.host : null;
    const page = isTop ? { id: this.#id, site, isPdf: isPdf(), requested: this.#requested } : null;
    const found = this.#frame.summary;
    /** @type {Summary} */
    const report = { ...found, scanning: found.scanning || this.#undecided, page };
    if (JSON.stringify(report) === this.#lastReport) return;
    this.#lastReport = JSON.stringify(report);
    this.#port.postMessage(report);
    await sleep(REPORT_MS);
  });
}

/**
 * @param {Source} source
 * @param {object} [options]
 * @param {() => Promise<boolean>} [options.allowed] Whether this frame is scanned unasked.
 * @param {boolean} [options.requested] Scan it whatever the settings say.
 * @returns {{ reconsider: () => Promise<void> }} Call `reconsider` when `allowed` would answer differently.
 */
export function start(source, { allowed = isSiteEnabled, requested = false } = {}) {
  if (!Reflect.has(globalThis, STARTED)) Reflect.set(globalThis, STARTED, new Controller(source, allowed, requested));
  return Reflect.get(globalThis, STARTED);
}
