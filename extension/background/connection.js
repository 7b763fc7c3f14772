/** The one connection to the daemon. It stays up while the browser runs, so that the badge can be true. */

/** @import { Answer, CheckHooks, Link } from "../shared/messages.js" */
/** @import { CheckMailRequest, CheckRequest, ClientMessage, DaemonMessage, PassageResult } from "../shared/protocol.js" */
/** @import { Intent } from "./pairing.js" */
import { api } from "../shared/api.js";
import { CheckError } from "../shared/check-error.js";
import { whenReady } from "../shared/link.js";
import { settings } from "../shared/settings.js";
import { onAbort } from "../shared/signals.js";
import { findDaemon, HostRefusal } from "./pairing.js";

const TICK_MS = 1000;
/** While nobody checks or watches. Browsers suspend a background after 30 seconds without a call to their API. */
const IDLE_TICK_MS = 20_000;
/** Unanswered heartbeats after which the daemon is shown as offline, and after which its socket is given up. */
const SILENT_TICKS = 3;
const DEAD_TICKS = 30;
/** Each try starts the native host, so the wait before the next is a part of the time that the daemon has been away. */
const RETRY_SHARE = 1 / 4;
const LONGEST_RETRY_MS = { watched: 15_000, idle: 60_000 };

/** @typedef {{ receive: (message: DaemonMessage) => void, fail: (error: CheckError) => void }} Exchange */

class Connection {
  /** @type {Link} */
  link = { state: "connecting" };
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Promise<void> | null} */
  #opening = null;
  /** @type {Map<string, Exchange>} */
  #exchanges = new Map();
  /** @type {Set<(link: Link) => void>} */
  #listeners = new Set();
  #watchers = 0;
  #nextId = 0;
  /** @type {{ id: ReturnType<typeof setTimeout>, delay: number } | undefined} */
  #timer;
  /** Since the daemon's last message. */
  #ticks = 0;
  #awaySince = 0;
  #lastTry = 0;
  /** @type {Intent | undefined} */
  #lastIntent;

  /**
   * @param {CheckRequest | CheckMailRequest} request
   * @param {CheckHooks} [hooks]
   * @returns {Promise<Answer>}
   */
  async check(request, { signal, onPassages, onStart } = {}) {
    await (request.priority === "interactive" ? this.open() : this.#openWhenDue("wake"));
    const id = String(this.#nextId++);
    /** @type {PassageResult[]} */
    const results = [];
    /** @param {DaemonMessage} message */
    const receive = (message) => {
      if (message.type === "done") return message;
      if (message.type !== "passages") return undefined;
      for (const passage of message.passages) results[passage.index] = passage;
      onPassages?.(message.passages, this.link.status?.methods ?? {});
      return undefined;
    };
    const answered = this.#exchange({ type: "check", id, ...request }, receive, signal);
    onStart?.((visible) => this.#exchanges.has(id) && this.#send({ type: "show", id, visible }));
    const done = await answered;
    return { passages: results.filter(Boolean), leftOut: done.left_out, fewestWords: done.fewest_words };
  }

  /**
   * The address of the page on which files are checked.
   * @param {{ name?: string, source?: string }} file One to begin with.
   */
  async filePage(file) {
    await this.open();
    const id = String(this.#nextId++);
    return this.#exchange({ type: "open_file_page", id, ...file }, (message) =>
      message.type === "file_page" ? message.url : undefined,
    );
  }

  /**
   * Send a request, and pass its answers to `receive` until that returns something.
   * @template T
   * @param {ClientMessage & { id: string }} request
   * @param {(message: DaemonMessage) => T | undefined} receive
   * @param {AbortSignal} [signal]
   */
  async #exchange(request, receive, signal) {
    signal?.throwIfAborted();
    if (this.link.state === "offline") throw new CheckError("offline", this.link.detail ?? "");
    const { id } = request;
    /** @type {PromiseWithResolvers<T>} */
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#exchanges.set(id, {
      receive: (message) => {
        if (message.type === "error") return reject(new CheckError(message.code, message.message));
        const outcome = receive(message);
        if (outcome) resolve(outcome);
      },
      fail: reject,
    });
    const cancel = () => {
      this.#send({ type: "cancel", id });
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", cancel);
    this.#send(request);
    this.#scheduleTick();
    try {
      return await promise;
    } finally {
      this.#exchanges.delete(id);
      signal?.removeEventListener("abort", cancel);
    }
  }

  /**
   * Call `listener` when the link changes.
   * @param {(link: Link) => void} listener
   * @param {AbortSignal} [signal]
   */
  onChange(listener, signal) {
    this.#listeners.add(listener);
    onAbort(signal, () => this.#listeners.delete(listener));
  }

  /**
   * Call `listener` now and when the link changes. Someone is waiting, so the daemon is looked after more often.
   * @param {(link: Link) => void} listener
   * @param {AbortSignal} [signal]
   */
  watch(listener, signal) {
    this.onChange(listener, signal);
    this.#watchers++;
    onAbort(signal, () => this.#watchers--);
    listener(this.link);
    this.keepUp();
  }

  keepUp() {
    this.#openWhenDue();
    this.#scheduleTick();
  }

  /** @param {AbortSignal} [signal] */
  ready(signal) {
    return whenReady((listener, until) => this.watch(listener, until), signal);
  }

  /**
   * Connect, unless connected. The outcome is in `link`.
   * @param {Intent} [intent]
   */
  async open(intent = "wake") {
    if (this.#socket) return;
    this.#opening ??= this.#tryToOpen(intent);
    await this.#opening;
  }

  /** @param {Intent} [intent] By default, a daemon that was stopped stays so until someone waits for it. */
  async #openWhenDue(intent = this.#isIdle && this.link.state !== "connecting" ? "look" : "wake") {
    const longest = this.#isIdle ? LONGEST_RETRY_MS.idle : LONGEST_RETRY_MS.watched;
    const wait = Math.min(longest, (this.#lastTry - this.#awaySince) * RETRY_SHARE);
    const isFirstNeed = intent === "wake" && this.#lastIntent === "look";
    if (this.#opening || isFirstNeed || Date.now() >= this.#lastTry + wait) await this.open(intent);
  }

  get #isIdle() {
    return !this.#watchers && !this.#exchanges.size;
  }

  /** Connect anew. With `start`, a daemon that the user quit is started again. */
  async reopen(start = false) {
    while (this.#opening) await this.#opening;
    this.#drop({ state: "connecting" });
    this.#opening = this.#tryToOpen(start ? "start" : "wake");
    await this.#opening;
  }

  /** @param {Intent} intent */
  async #tryToOpen(intent) {
    this.#lastIntent = intent;
    try {
      const { socket, status } = await findDaemon(intent);
      this.#socket = socket;
      this.#awaySince = this.#lastTry = 0;
      socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
      socket.onclose = ({ code }) => {
        if (code === 1009) this.#failChecks("too_large", "This is more text than Ghostlight checks at once.");
        this.#drop({ state: "offline", detail: "Ghostlight stopped. Trying to reach it again." });
      };
      this.#receive(status);
    } catch (error) {
      this.#lastTry = Date.now();
      this.#awaySince ||= this.#lastTry;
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
    else if ("id" in message && message.id !== null) this.#exchanges.get(message.id)?.receive(message);
  }

  /** @param {ClientMessage} message */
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
    this.#scheduleTick();
  }

  /**
   * @param {string} code
   * @param {string} message
   */
  #failChecks(code, message) {
    for (const { fail } of this.#exchanges.values()) fail(new CheckError(code, message));
  }

  #scheduleTick() {
    const delay = this.#socket && this.#isIdle ? IDLE_TICK_MS : TICK_MS;
    if (this.#timer && this.#timer.delay <= delay) return;
    clearTimeout(this.#timer?.id);
    const id = setTimeout(() => {
      this.#timer = undefined;
      this.#tick();
      this.#scheduleTick();
    }, delay);
    this.#timer = { id, delay };
  }

  #tick() {
    api.runtime.getPlatformInfo(); // Any call keeps the background awake.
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
