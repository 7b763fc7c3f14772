/** The extension's own sentences. Those of a verdict come from the daemon. */

/** @import { Link, Omissions } from "../shared/messages.js" */
/** @import { MethodRange, Omission } from "../shared/protocol.js" */

const STATES = {
  connecting: { label: "Connecting", advice: "Looking for Ghostlight on this computer." },
  offline: { label: "Offline", advice: "" },
  downloading: { label: "Downloading the model", advice: "This happens once. Scans begin when it is done." },
  loading: { label: "Starting", advice: "Scans begin in a moment." },
  ready: { label: "Ready", advice: "" },
  busy: { label: "Reading", advice: "" },
  paused: {
    label: "Paused",
    advice: "Resume from the tray icon, or run “ghostlight resume”. Right-click still works.",
  },
  failed: { label: "Failed", advice: "Run “ghostlight doctor” for the remedy." },
};

/**
 * Not by `toLocaleString`, whose first call in a page can take longer than a frame.
 * @param {number} count
 */
export function grouped(count) {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Empty if every word was judged. A tab adds up several documents, so no one answer of the daemon can word this.
 * @param {Omissions} omissions
 */
export function describeOmissions({ leftOut, fewestWords }) {
  /** @type {Record<Omission, string>} */
  const causes = {
    quoted: "quoted or forwarded",
    signature: "signature or footer",
    code: "code",
    hidden: "hidden",
    language: "not English",
    not_prose: "not prose",
    too_short: `too short (the minimum is ${fewestWords} words)`,
  };
  const parts = Object.entries(leftOut)
    .filter(([, words]) => words)
    .sort(([, a], [, b]) => b - a)
    .map(([cause, words]) => `${plural(words, "word")} ${Reflect.get(causes, cause)}`);
  return parts.length ? `Left out: ${parts.join(", ")}.` : "";
}

/**
 * @param {number} score
 * @param {MethodRange} range
 */
export function describeScore(score, { human, generated }) {
  // Some methods score generated text higher and some lower, so turn them all one way.
  const sign = generated[1] >= human[1] ? 1 : -1;
  const likeHuman = sign * score <= Math.max(sign * human[0], sign * human[2]);
  const likeGenerated = sign * score >= Math.min(sign * generated[0], sign * generated[2]);
  if (likeHuman === likeGenerated) return likeHuman ? "fits both" : "in between";
  return likeHuman ? "like human" : "like generated";
}

/** @param {Link} link */
export function describeLink({ state, detail }) {
  const { label, advice } = STATES[state];
  const sentence = detail && `${detail[0].toUpperCase()}${detail.slice(1)}`.replace(/(?<![.!?])$/, ".");
  return { label, advice: [sentence, advice].filter(Boolean).join(" ") };
}
