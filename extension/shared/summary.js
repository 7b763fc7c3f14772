/** Adds up findings: those of a frame's documents, and those of a tab's frames. */

/** @import { Summary } from "./messages.js" */
/** @import { LeftOut, Omission } from "./protocol.js" */

export const MOST_LISTED = 100;

/**
 * @param {Partial<Summary>[]} parts
 * @returns {Summary}
 */
export function summarise(parts) {
  /** @param {"marks" | "unvisited" | "judged" | "judgedWords" | "markedWords" | "quotedWords"} name */
  const total = (name) => parts.reduce((sum, part) => sum + (part[name] ?? 0), 0);
  /** @type {LeftOut} */
  const leftOut = {};
  for (const [name, words] of parts.flatMap((part) => Object.entries(part.leftOut ?? {}))) {
    const cause = /** @type {Omission} */ (name);
    leftOut[cause] = (leftOut[cause] ?? 0) + words;
  }
  return {
    marks: total("marks"),
    unvisited: total("unvisited"),
    listed: parts.flatMap((part) => part.listed ?? []).slice(0, MOST_LISTED),
    judged: total("judged"),
    judgedWords: total("judgedWords"),
    markedWords: total("markedWords"),
    quotedWords: total("quotedWords"),
    leftOut,
    fewestWords: Math.max(0, ...parts.map((part) => part.fewestWords ?? 0)),
    active: parts.some((part) => part.active),
    scanning: parts.some((part) => part.scanning),
    problem: parts.find((part) => part.problem)?.problem ?? null,
    page: parts.find((part) => part.page)?.page ?? null,
  };
}
