/** @import { Scope } from "../types.js" */

/**
 * One message on screen. The reader passes on what only markup shows; the daemon decides which words are the sender's.
 * @param {Element} root
 * @param {string} [quote] What this mail client wraps around other people's words.
 * @returns {Scope}
 */
export function messageScope(root, quote) {
  return { root, kind: "mail", quote: quote ? `blockquote, ${quote}` : "blockquote" };
}
