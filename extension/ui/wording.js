/** Results in plain words. They state how often humans score this high, and never that a human wrote something. */

/** @import { Link, Summary } from "../shared/messages.js" */
/** @import { MethodRange, PassageResult } from "../shared/protocol.js" */

const TITLES = {
  likely_ai: "Likely written by a language model",
  possibly_ai: "Possibly written by a language model",
  no_sign: "No sign of a language model",
  not_checked: "Not judged",
};

const REASONS = {
  too_short: "This is too short to judge. Ghostlight needs about 40 words, and does better with more.",
  language: "This does not look like English, the only language that Ghostlight can judge.",
  not_prose: "This is not running prose. Code, tables, lists of links and repeated text cannot be judged.",
};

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
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} rate The share of human passages that score at least this high. */
export function describeRarity(rate) {
  const frequency = () => {
    if (rate < 0.001) return "Fewer than 1 in 1,000";
    if (rate < 0.1) return `About 1 in ${Number((1 / rate).toPrecision(1)).toLocaleString("en")}`;
    return rate < 0.95 ? `About ${Math.round(rate * 10)} in 10` : "Nearly all";
  };
  return `${frequency()} human paragraphs score this high.`;
}

/** @param {PassageResult} passage */
export function describeVerdict({ verdict, reason, human_rate: rate, by_context: byContext }) {
  const sentences = [
    reason && REASONS[reason],
    rate !== null && describeRarity(rate),
    byContext && "The surrounding paragraphs decided this verdict: alone, it would have been different.",
    verdict === "no_sign" && "That does not show that a person wrote it.",
  ];
  return { title: TITLES[verdict], explanation: sentences.filter(Boolean).join(" ") };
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
  return likeHuman ? "like human text" : "like generated text";
}

/** @param {Link} link */
export function describeLink({ state, detail }) {
  const { label, advice } = STATES[state];
  const sentence = detail && `${detail[0].toUpperCase()}${detail.slice(1)}`.replace(/(?<![.!?])$/, ".");
  return { label, advice: [sentence, advice].filter(Boolean).join(" ") };
}

/**
 * @param {Summary | null} summary Null where no content script runs.
 * @param {boolean} reachable Whether the daemon takes scans.
 * @param {string} noun
 */
export function describeSummary(summary, reachable, noun) {
  if (!summary) {
    const detail = "If it was open before Ghostlight was added or updated, open it again.";
    return { headline: `This ${noun} cannot be scanned`, detail };
  }
  const { marks, judged, active, scanning, problem } = summary;
  if (!active) return { headline: "Not scanned", detail: "You can still right-click any selection." };
  if (problem) return { headline: `This ${noun} could not be scanned`, detail: problem };
  const progress = scanning && (reachable ? "Still reading." : "Waiting for Ghostlight.");
  if (marks) {
    const detail = progress || `Of ${plural(judged, "passage")} judged. A mark is evidence, not proof.`;
    return { headline: `${plural(marks, "passage")} marked`, detail };
  }
  if (progress) return { headline: "Nothing marked yet", detail: progress };
  if (judged) return { headline: "Nothing marked", detail: `Of ${plural(judged, "passage")} judged.` };
  return { headline: "Nothing to judge", detail: "No English prose here is long enough." };
}
