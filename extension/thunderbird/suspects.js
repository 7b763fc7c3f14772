/** The messages in which something was marked. */

/** @import { Reference } from "./messages.js" */
/** @import { Message } from "./messenger.js" */
import { createStore } from "../shared/store.js";
import { isExempt } from "./exemptions.js";
import { keyOf, locate, referenceTo } from "./messages.js";
import { tagIfAsked } from "./tags.js";

const MOST_ENTRIES = 5000;

/**
 * An entry without marks is a message whose marks the reader removed. It is kept so that no scan lists it again.
 * @typedef {Reference & { marks: number, unseen: boolean }} Entry
 */

export const suspects = createStore("suspects", { entries: /** @type {Entry[]} */ ([]) });

/**
 * Resolves to whether the message is on the list now.
 * @param {Message} message
 * @param {(old: Entry | undefined) => Pick<Entry, "marks" | "unseen"> | undefined} revise
 */
async function record(message, revise) {
  const reference = referenceTo(message);
  const key = keyOf(reference);
  const old = (await suspects.read()).entries.find((entry) => keyOf(entry) === key);
  const revised = revise(old);
  if (old?.marks !== revised?.marks || old?.unseen !== revised?.unseen) {
    await suspects.update(({ entries }) => ({
      entries: entries
        .filter((entry) => keyOf(entry) !== key)
        .concat(revised ? [{ ...revised, ...reference }] : [])
        .slice(-MOST_ENTRIES),
    }));
  }
  const isSuspect = Boolean(revised?.marks);
  if (old || revised) await tagIfAsked(message, isSuspect);
  return isSuspect;
}

/**
 * What a scan of the unopened message found. It knows nothing of "This is wrong".
 * @param {Message} message
 * @param {number} marks
 */
export function recordScan(message, marks) {
  return record(message, (old) => {
    if (old?.marks === 0) return old;
    return marks ? { marks, unseen: old?.unseen ?? true } : undefined;
  });
}

/**
 * What the reader sees in the open message.
 * @param {Message} message
 * @param {number} marks
 */
export function recordReading(message, marks) {
  return record(message, (old) => (old || marks ? { marks, unseen: false } : undefined));
}

/** The suspect messages, newest first. They now count as seen, and those that are gone are forgotten. */
export async function reviewSuspects() {
  const listed = (await suspects.read()).entries.filter((entry) => entry.marks);
  const keys = new Set(listed.map(keyOf));
  const found = await locate(listed);
  if (listed.some((entry) => entry.unseen || entry.id !== found.get(keyOf(entry))?.id)) {
    await suspects.update(({ entries }) => ({
      entries: entries.flatMap((entry) => {
        const message = found.get(keyOf(entry));
        if (message) return [{ ...entry, id: message.id, unseen: false }];
        return keys.has(keyOf(entry)) ? [] : [entry];
      }),
    }));
  }
  const rows = listed
    .toSorted((a, b) => b.time - a.time)
    .map(async (entry) => {
      const message = found.get(keyOf(entry));
      return message && !(await isExempt(message)) ? [{ message, marks: entry.marks }] : [];
    });
  return (await Promise.all(rows)).flat();
}
