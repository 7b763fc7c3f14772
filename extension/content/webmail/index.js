/** @import { Scope } from "../types.js" */
import { fastmail } from "./fastmail.js";
import { gmail } from "./gmail.js";
import { messageScope } from "./message-scope.js";
import { outlook } from "./outlook.js";
import { proton } from "./proton.js";
import { roundcube } from "./roundcube.js";
import { yahoo } from "./yahoo.js";

/**
 * Where one webmail puts things. docs/mail.md names the evidence for each selector.
 * @typedef {object} Adapter
 * @property {(host: string, page: Document) => boolean} recognises
 * @property {string} message The body of one message.
 * @property {string} inbox The list of messages, with their previews.
 * @property {string} [quote] What the webmail itself wraps around other people's words.
 * @property {string} [draft] The body of a saved draft that is shown as a message.
 */

const ADAPTERS = [gmail, outlook, yahoo, proton, fastmail, roundcube];

/**
 * The open messages of a known webmail, each apart. With none in sight, which is also how changed markup looks,
 * it is the page less its inbox. Null for any other site.
 * @param {Document} page
 * @returns {Scope[] | null}
 */
export function mailScopes(page) {
  // A blank frame has no host in its address, but inherits its parent's origin.
  const host = window.origin.replace(/^https:\/\//, "");
  const adapter = page.body && ADAPTERS.find(({ recognises }) => recognises(host, page));
  if (!adapter) return null;

  const draft = adapter.draft ?? ":read-write";
  // A forwarded message can carry the webmail's own markup, and a draft can quote it.
  const bodies = [...page.querySelectorAll(adapter.message)].filter(
    (body) => !body.parentElement?.closest(adapter.message) && !body.matches(draft),
  );
  if (bodies.length === 0) return [{ root: page.body, kind: "page", skip: `${adapter.inbox}, ${draft}` }];
  return bodies.map((body) => messageScope(body, adapter.quote));
}
