/** Finding and reading messages. Nothing here changes one, marks it as read or renders it. */

/** @import { Message, MessageList, MessagePart } from "./messenger.js" */

/**
 * What is stored about a message: enough to find it again, and none of its words.
 * @typedef {{ id: number, headerMessageId: string, time: number }} Reference
 */

/**
 * @param {Message} message
 * @returns {Reference}
 */
export function referenceTo({ id, headerMessageId, date }) {
  return { id, headerMessageId, time: date.getTime() };
}

/**
 * Stays the same when the message moves and when Thunderbird restarts, as its id does not.
 * @param {Reference} reference
 */
export function keyOf({ headerMessageId, time }) {
  return `${time} ${headerMessageId}`;
}

/**
 * Undefined where the tab shows none, or several.
 * @param {number} tabId
 */
export async function displayedMessage(tabId) {
  const list = await messenger.messageDisplay.getDisplayedMessages(tabId).catch(() => null);
  return list?.messages.length === 1 ? list.messages[0] : undefined;
}

/** @param {MessageList} page The first page of a list. */
export async function* messagesIn(page) {
  try {
    yield* page.messages;
    while (page.id) {
      page = await messenger.messages.continueList(page.id);
      yield* page.messages;
    }
  } finally {
    if (page.id) await messenger.messages.abortList(page.id);
  }
}

/**
 * Finds the messages wherever they are now. Those that are gone, or in the trash, are left out.
 * @param {Reference[]} references
 * @returns {Promise<Map<string, Message>>} by key
 */
export async function locate(references) {
  const wanted = new Set(references.map(keyOf));
  const found = new Map();
  /** @param {Message | null} message */
  const consider = (message) => {
    if (!message || message.folder?.specialUse.includes("trash")) return;
    const key = keyOf(referenceTo(message));
    if (wanted.delete(key)) found.set(key, message);
  };

  const byId = await Promise.all(references.map(({ id }) => messenger.messages.get(id).catch(() => null)));
  byId.forEach(consider);
  if (wanted.size === 0) return found;

  // Any query walks every folder, so one is made for all of the rest.
  const times = references.filter((reference) => wanted.has(keyOf(reference))).map(({ time }) => time);
  const span = { fromDate: new Date(Math.min(...times)), toDate: new Date(Math.max(...times)) };
  for await (const message of messagesIn(await messenger.messages.query(span))) {
    consider(message);
    if (wanted.size === 0) break;
  }
  return found;
}

/**
 * The message in base64, with its attachments emptied. An encrypted one stays encrypted: no passphrase is asked for.
 * @param {Message} message
 */
export async function sourceOf({ id }) {
  const whole = await messenger.messages.getFull(id, { decrypt: false, decodeHeaders: false, decodeContent: false });
  const text = { ...whole, parts: whole.parts?.map(withoutAttachments) };
  return btoa(await messenger.messages.getRaw(text, { data_format: "BinaryString" }));
}

/**
 * @param {MessagePart} part
 * @returns {MessagePart}
 */
function withoutAttachments(part) {
  const attached = /^\s*attachment/i.test(part.rawHeaders["content-disposition"]?.[0] ?? "");
  if (attached || !/^(text|multipart)\//.test(part.contentType)) return { ...part, rawBody: "", parts: [] };
  return { ...part, parts: part.parts?.map(withoutAttachments) };
}
