/** Runs Ghostlight in a frame as the settings say, and answers the background and the popup. */

/** @import { FrameReport, TabMessage } from "../shared/messages.js" */
/** @import { Source } from "./types.js" */
import { api } from "../shared/api.js";
import { tellBackground } from "../shared/client.js";
import { settings } from "../shared/settings.js";
import { Frame } from "./frame.js";
import { hasFocus, hasSelection } from "./selection.js";

const STARTED = "ghostlightStarted";
const isTop = window === window.top;

/** The switch of the site in the address bar also holds for the frames in it. */
async function isSiteEnabled() {
  const { disabledSites } = await settings.read();
  if (!disabledSites.length) return true;
  return !disabledSites.includes(isTop ? location.host : await tellBackground({ type: "get-site" }));
}

class Controller {
  /** Sorts the top frame first. */
  #id = isTop ? "0" : `1${Math.random()}`;
  /** @type {Set<chrome.runtime.Port>} */
  #watchers = new Set();
  #scanRequested = false;
  #announcedMarks = 0;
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
   */
  constructor(source, allowed) {
    this.#source = source;
    this.#allowed = allowed;
    this.#frame = this.#createFrame();
    settings.watch((now, before) => {
      const newlyOff = now.disabledSites.length > before.disabledSites.length;
      if (newlyOff) this.#scanRequested = false;
      this.reconsider();
    });
    api.runtime.onConnect.addListener((port) => port.name === "tab" && this.#addWatcher(port));
    api.runtime.onMessage.addListener((message, _sender, respond) => {
      if (this.#handle(message)) respond(true);
    });
    this.reconsider();
  }

  #createFrame() {
    this.#life = new AbortController();
    this.#root = document.documentElement;
    const { signal } = this.#life;
    // A page in the back-forward cache does no work, and starts afresh when it returns.
    const rest = () => {
      this.#watchers.clear(); // The browser closes their ports without a word.
      this.#frame.stopScanning();
    };
    window.addEventListener("pagehide", rest, { signal });
    window.addEventListener("pageshow", ({ persisted }) => persisted && this.reconsider(), { signal });
    return new Frame(this.#source, { onChange: () => this.#report(), onLayout: () => this.#checkHealth() }, signal);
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

  /** Start or stop scanning, as the settings now say. */
  async reconsider() {
    const [{ automatic, sensitivity }, allowed] = await Promise.all([settings.read(), this.#allowed()]);
    if (this.#scanRequested || (automatic && allowed)) this.#frame.scan(sensitivity);
    else this.#frame.stopScanning();
  }

  /**
   * Whether this frame took the message.
   * @param {TabMessage} message
   */
  #handle(message) {
    if (message.type === "check-selection") {
      if (!hasSelection() || (message.onlyIfFocused && !hasFocus())) return false;
      this.#frame.checkSelection();
      return true;
    }
    if (message.type === "scan") {
      this.#scanRequested = true;
      this.reconsider();
    }
    if (message.type === "next-mark") {
      this.#frame.closeCard();
      if (message.restart) this.#frame.forgetVisits();
      if (message.frame === this.#id) this.#frame.openNextMark();
    }
    return false;
  }

  /** @param {chrome.runtime.Port} port */
  #addWatcher(port) {
    this.#watchers.add(port);
    port.onDisconnect.addListener(() => {
      void api.runtime.lastError;
      this.#watchers.delete(port);
    });
    this.#lastReport = "";
    this.#report();
  }

  #report() {
    if (!api.runtime?.id) return;
    /** @type {FrameReport} */
    const report = { ...this.#frame.summary, frame: this.#id, site: isTop ? location.host : null };
    if (JSON.stringify(report) === this.#lastReport) return;
    this.#lastReport = JSON.stringify(report);
    for (const port of this.#watchers) port.postMessage(report);
    if (report.marks === this.#announcedMarks) return;
    this.#announcedMarks = report.marks;
    tellBackground({ type: "marks-changed" }).catch(() => {}); // The page may be on its way out.
  }
}

/**
 * @param {Source} source
 * @param {{ allowed?: () => Promise<boolean> }} [options] `allowed` says whether this frame is scanned unasked.
 * @returns {{ reconsider: () => Promise<void> }} Call `reconsider` when `allowed` would answer differently.
 */
export function start(source, { allowed = isSiteEnabled } = {}) {
  if (!Reflect.has(globalThis, STARTED)) Reflect.set(globalThis, STARTED, new Controller(source, allowed));
  return Reflect.get(globalThis, STARTED);
}
