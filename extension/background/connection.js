/** The one connection to the daemon. It is kept up only while someone checks or watches, so an idle browser rests. */

/** @import { CheckHooks, Link } from "../shared/messages.js" */
/** @import { CheckMailRequest, CheckRequest, DaemonMessage, PassageResult, Verdict } from "../shared/protocol.js" */
import { CheckError } from "../shared/check-error.js";
import { whenReady } from "../shared/readiness.js";
import { settings } from "../shared/settings.js";
import { onAbort } from "../shared/signals.js";
import { findDaemon, HostRefusal } from "./pairing.js";

const TICK_MS = 1000;
/** Unanswered heartbeats after which the daemon is shown as offline, and after which its socket is given up. */
const SILENT_TICKS = 3;
const DEAD_TICKS = 30;
/** Each try starts the native host, so they come ever more rarely while the daemon stays away. */
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 15_000;

class Connection {
  /** @type {Link} */
  link = { state: "connecting" };
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Promise<void> | null} */
  #opening = null;
  /** @type {Map<string, (message: DaemonMessage) => void>} */
  #checks = new Map();
  /** @type {Set<(link: Link) => void>} */
  #listeners = new Set();
  #watchers = 0;
  #nextId = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** Since the daemon's last message. */
  #ticks = 0;
  #failedTries = 0;
  #nextTry = 0;

  /**
   * @param {CheckRequest | CheckMailRequest} request
   * @param {CheckHooks} [hooks]
   * @returns {Promise<{ verdict: Verdict, passages: PassageResult[] }>}
   */
  async check(request, { signal, onPassages, onStart } = {}) {
    await (request.priority === "interactive" ? this.open() : this.#openWhenDue());
    signal?.throwIfAborted();
    if (this.link.state === "offline") throw new CheckError("offline", this.link.detail ?? "");
    const id = String(this.#nextId++);
    /** @type {PassageResult[]} */
    const results = [];
    /** @type {PromiseWithResolvers<Verdict>} */
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#checks.set(id, (message) => {
      if (message.type === "done") resolve(message.verdict);
      if (message.type === "error") reject(new CheckError(message.code, message.message));
      if (message.type !== "passages") return;
      for (const passage of message.passages) results[passage.index] = passage;
      onPassages?.(message.passages);
    });
    const cancel = () => {
      this.#send({ type: "cancel", id });
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", cancel);
    this.#send({ type: "check", id, ...request });
    onStart?.((visible) => this.#checks.has(id) && this.#send({ type: "show", id, visible }));
    this.#keepUp();
    try {
      return { verdict: await promise, passages: results.filter(Boolean) };
    } finally {
      this.#checks.delete(id);
      signal?.removeEventListener("abort", cancel);
    }
  }

  /**
   * Call `listener` when the link changes, without keeping the connection up.
   * @param {(link: Link) => void} listener
   * @param {AbortSignal} [signal]
   */
  onChange(listener, signal) {
    this.#listeners.add(listener);
    onAbort(signal, () => this.#listeners.delete(listener));
  }

  /**
   * Call `listener` now and when the link changes, and keep the connection up meanwhile.
   * @param {(link: Link) => void} listener
   * @param {AbortSignal} [signal]
   */
  watch(listener, signal) {
    this.onChange(listener, signal);
    this.#watchers++;
    onAbort(signal, () => this.#watchers--);
    listener(this.link);
    this.#openWhenDue();
    this.#keepUp();
  }

  /** @param {AbortSignal} [signal] */
  ready(signal) {
    return whenReady((listener, until) => this.watch(listener, until), signal);
  }

  /** Connect, unless connected. The outcome is in `link`. */
  async open() {
    if (this.#socket) return;
    this.#opening ??= this.#tryToOpen(false);
    await this.#opening;
  }

  async #openWhenDue() {
    if (this.#opening || performance.now() >= this.#nextTry) await this.open();
  }

  /** Connect anew. With `start`, a daemon that the user quit is started again. */
  async reopen(start = false) {
    while (this.#opening) await this.#opening;
    this.#drop({ state: "connecting" });
    this.#opening = this.#tryToOpen(start);
    await this.#opening;
  }

  /** @param {boolean} start */
  async #tryToOpen(start) {
    try {
      const { socket, status } = await findDaemon(start);
      this.#socket = socket;
      this.#failedTries = this.#nextTry = 0;
      socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
      socket.onclose = ({ code }) => {
        if (code === 1009) this.#failChecks("too_large", "This is more text than Ghostlight checks at once.");
        this.#drop({ state: "offline", detail: "Ghostlight stopped. Trying to reach it again." });
      };
      this.#receive(status);
    } catch (error) {
      this.#nextTry = performance.now() + Math.min(FIRST_RETRY_MS * 2 ** this.#failedTries++, LONGEST_RETRY_MS);
      const { message } = /** @type {Error} */ (error);
      this.#drop({ state: "offline", detail: message, startable: error instanceof HostRefusal });
    } finally {
      this.#opening = null;
    }
  }

  /** @param {DaemonMessage} message */
  #receive(message) {
    this.#ticks = 0;
    if (message.type === "status") this.#announce({ state: message.state, detail: message.detail, status: message });
    else if ("id" in message && message.id !== null) this.#checks.get(message.id)?.(message);
  }

  /** @param {object} message */
  #send(message) {
    this.#socket?.send(JSON.stringify(message));
  }

  /** @param {Link} link */
  #announce(link) {
    if (JSON.stringify(link) === JSON.stringify(this.link)) return;
    this.link = link;
    for (const listener of this.#listeners) listener(link);
  }

  /** @param {Link} link */
  #drop(link) {
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
      this.#socket = null;
    }
    this.#announce(link);
    this.#failChecks("offline", "Ghostlight stopped before it had answered. Try again.");
  }

  /**
   * @param {string} code
   * @param {string} message
   */
  #failChecks(code, message) {
    for (const [id, receive] of this.#checks)
      receive(/** @type {DaemonMessage} */ ({ type: "error", id, code, message }));
  }

  #keepUp() {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      if (!this.#watchers && !this.#checks.size) return;
      this.#tick();
      this.#keepUp();
    }, TICK_MS);
  }

  #tick() {
    if (!this.#socket) return this.#openWhenDue();
    this.#ticks++;
    if (this.#ticks > SILENT_TICKS) this.#announce({ state: "offline", detail: "Ghostlight is not answering." });
    if (this.#ticks > DEAD_TICKS) this.#drop(this.link);
    this.#send({ type: "get_status" });
  }
}

export const daemon = new Connection();

settings.watch((now, before) => {
  if (now.pairingCode !== before.pairingCode) daemon.reopen();
});
