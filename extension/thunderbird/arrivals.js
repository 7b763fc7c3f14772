/** New mail waits in storage until it is scanned, so it outlasts a stopped daemon and a restart of Thunderbird. */

/** @import { Reference } from "./messages.js" */
/** @import { MessageList } from "./messenger.js" */
import { daemon } from "../background/connection.js";
import { api } from "../shared/api.js";
import { takesScans } from "../shared/link.js";
import { settings } from "../shared/settings.js";
import { createStore } from "../shared/store.js";
import { keyOf, locate, messagesIn, referenceTo } from "./messages.js";
import { isDaemonAway, scanMessage } from "./scan-message.js";

const MOST_WAITING = 10_000;
const BATCH = 100;
/** Of a message that fails while the daemon is up, as when its server is out of reach. */
const MOST_TRIES = 30;
const ALARM = "scan-waiting";

export const arrivals = createStore("arrivals", { waiting: /** @type {(Reference & { tries: number })[]} */ ([]) });

/** @param {MessageList} list */
async function enqueue(list) {
  if (!(await settings.read()).automatic) return;
  const added = await Array.fromAsync(messagesIn(list), (message) => ({ ...referenceTo(message), tries: 0 }));
  // After a restart, Thunderbird may announce a message again.
  const keys = new Set(added.map(keyOf));
  await arrivals.update(({ waiting }) => ({
    waiting: [...waiting.filter((entry) => !keys.has(keyOf(entry))), ...added].slice(-MOST_WAITING),
  }));
  await scanWaiting();
}

/** @param {Reference[]} batch */
async function scanBatch(batch) {
  const messages = await locate(batch);
  const finished = new Set();
  const failed = new Set();
  for (const key of batch.map(keyOf)) {
    const message = messages.get(key);
    try {
      if (message) await scanMessage(message);
      finished.add(key);
    } catch (error) {
      if (isDaemonAway(error)) break;
      failed.add(key);
    }
  }
  await arrivals.update(({ waiting }) => ({
    waiting: waiting
      .map((entry) => (failed.has(keyOf(entry)) ? { ...entry, tries: entry.tries + 1 } : entry))
      .filter((entry) => !finished.has(keyOf(entry)) && entry.tries < MOST_TRIES),
  }));
}

/** Give each waiting message one try, the latest arrivals first. */
async function drain() {
  const tried = new Set();
  for (;;) {
    const { waiting } = await arrivals.read();
    if (!waiting.length) return api.alarms.clear(ALARM);
    // Thunderbird suspends an idle background, and its timers with it. An alarm wakes it.
    api.alarms.create(ALARM, { periodInMinutes: 1 });
    await daemon.open();
    const batch = waiting.filter((entry) => !tried.has(keyOf(entry))).slice(-BATCH);
    if (!batch.length || !takesScans(daemon.link)) return;
    for (const entry of batch) tried.add(keyOf(entry));
    await scanBatch(batch.reverse());
  }
}

function scanWaiting() {
  return navigator.locks.request(ALARM, drain);
}

export function scanArrivals() {
  messenger.messages.onNewMailReceived.addListener((_folder, list) => enqueue(list));
  api.alarms.onAlarm.addListener(scanWaiting);
  api.runtime.onStartup.addListener(scanWaiting);
  api.runtime.onInstalled.addListener(scanWaiting);
  let wasTakingScans = false;
  daemon.onChange((link) => {
    if (takesScans(link) && !wasTakingScans) scanWaiting();
    wasTakingScans = takesScans(link);
  });
}
