/** @import { Scope } from "../types.js" */

// The signatures that text/html.py knows. Webmails put a prefix on a message's classes and ids.
const SIGNATURE = [
  '[class*="gmail_signature"]',
  '[class*="moz-signature"]',
  '[class*="moz-txt-sig"]',
  '[class*="protonmail_signature_block"]',
  '[id$="Signature"]',
  "[data-signatureblock]",
].join();

/**
 * One message on screen. The hints pass on what only markup shows; the daemon decides which words are the sender's.
 * @param {Element} root
 * @param {string} [quote] What this mail client wraps around other people's words.
 * @returns {Scope}
 */
export function messageScope(root, quote) {
  return { root, kind: "mail", hints: { quote: quote ? `blockquote, ${quote}` : "blockquote", signature: SIGNATURE } };
}
