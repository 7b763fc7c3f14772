/** Senders, folders and accounts whose mail is not scanned. */

/** @import { Folder, Message } from "./messenger.js" */
import { createStore } from "../shared/store.js";

/**
 * A folder with all that is in it. The path "/" makes it the whole account.
 * @typedef {{ accountId?: string, path: string }} Place
 */

export const exemptions = createStore("exemptions", {
  /** Addresses, in lower case. */
  senders: /** @type {string[]} */ ([]),
  places: /** @type {Place[]} */ ([]),
});

/**
 * @param {Place} one
 * @param {Place} other
 */
export function isSamePlace(one, other) {
  return one.accountId === other.accountId && one.path === other.path;
}

/**
 * @param {Place} outer
 * @param {Place} inner
 */
function holds(outer, inner) {
  return outer.accountId === inner.accountId && (outer.path === "/" || `${inner.path}/`.startsWith(`${outer.path}/`));
}

/** @param {Message} message */
export async function senderOf({ author }) {
  const [mailbox] = await messenger.messengerUtilities.parseMailboxString(author);
  return mailbox?.email?.toLowerCase() ?? "";
}

/** @param {Message} message */
export async function isExempt(message) {
  const { senders, places } = await exemptions.read();
  const { folder } = message;
  if (folder && places.some((place) => holds(place, folder))) return true;
  return senders.length > 0 && senders.includes(await senderOf(message));
}

/**
 * @param {string} address
 * @param {boolean} exempt
 */
export function exemptSender(address, exempt) {
  const sender = address.toLowerCase();
  return exemptions.update(({ senders }) => ({
    senders: senders.filter((other) => other !== sender).concat(exempt ? [sender] : []),
  }));
}

/**
 * @param {Place} place
 * @param {boolean} exempt
 */
export function exemptPlace({ accountId, path }, exempt) {
  const place = { accountId, path };
  return exemptions.update(({ places }) => ({
    places: places.filter((other) => !isSamePlace(other, place)).concat(exempt ? [place] : []),
  }));
}

/**
 * A folder that is renamed or moved stays exempt.
 * @param {Folder} before
 * @param {Folder} now
 */
export function followFolder(before, now) {
  /** @param {Place} place */
  const moved = ({ path }) => ({ accountId: now.accountId, path: now.path + path.slice(before.path.length) });
  return exemptions.update(({ places }) => ({
    places: places.map((place) => (holds(before, place) ? moved(place) : place)),
  }));
}
