/** The rules for reading a page, which the daemon's reader of saved pages takes from the same file. */

import text from "./reading-rules.json" with { type: "text" };

/** @type {typeof text} The build puts the file's text in place of the import. */
const rules = JSON.parse(String(text));

/**
 * @template {string} Name
 * @template Value
 * @param {Record<Name, string[]>} lists
 * @param {(parts: string[]) => Value} join
 */
function joined(lists, join) {
  const entries = Object.entries(lists).map(([name, parts]) => [name, join(parts)]);
  return /** @type {Record<Name, Value>} */ (Object.fromEntries(entries));
}

export const SELECTORS = joined(rules.selectors, (parts) => parts.join());
export const PATTERNS = joined(rules.patterns, (parts) => new RegExp(parts.join("|"), "i"));
export const CHARACTERS = rules.characters;
export const BYLINE_DEPTH = rules.bylineDepth;
