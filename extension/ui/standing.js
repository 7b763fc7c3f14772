/** How a tab stands, in words. A page that was not read never gets the words, or the empty badge, of a clean one. */

/** @import { Summary, TabState } from "../shared/messages.js" */
import { isOff, takesScans } from "../shared/link.js";
import { describeLink, plural } from "./wording.js";

/** Of a count on a badge. */
export const ACCENT = "#6246c9";
const UNREAD = "–";
const READING = "…";

/** @param {Summary} summary */
export function markedShare({ markedWords, judgedWords }) {
  return Math.min(1, markedWords / Math.max(judgedWords, 1));
}

/**
 * Rounded, but never to none or all unless it is so.
 * @param {number} share
 */
function percent(share) {
  return `${share > 0 && share < 1 ? Math.min(99, Math.max(1, Math.round(100 * share))) : 100 * share}%`;
}

/**
 * @param {TabState} state
 * @param {string} noun
 * @returns {[badge: string, headline: string, detail: string]}
 */
function findings({ link, summary, loading, isPdf }, noun) {
  if (isPdf)
    return [
      UNREAD,
      "This PDF was not scanned",
      summary ? "It can be checked as a file." : "Drop the file on the page that opens.",
    ];
  if (!summary && loading) return [READING, `This ${noun} is loading`, ""];
  if (!summary) {
    const detail = "If it was open before Ghostlight was added or updated, open it again.";
    return [UNREAD, `This ${noun} cannot be scanned`, detail];
  }
  const { marks, judged, active, scanning, problem, quotedWords } = summary;
  const progress = takesScans(link) ? "Still reading." : "Waiting for Ghostlight.";
  if (marks) {
    const share = `${percent(markedShare(summary))} of the text that was judged.`;
    const rest = problem ? `A part could not be scanned: ${problem}` : "A mark is evidence, not proof.";
    return [String(marks), `${plural(marks, "passage")} marked`, scanning ? progress : `${share} ${rest}`];
  }
  if (scanning) return [READING, judged ? "Nothing marked yet" : "Not read yet", progress];
  if (!active) return [UNREAD, "Not scanned", "You can still right-click any selection."];
  if (problem) return [UNREAD, `This ${noun} could not be scanned`, problem];
  if (judged) return ["", "Nothing marked", `Of ${plural(judged, "passage")} judged.`];
  const why = quotedWords ? "The sender wrote too little of their own." : "No English prose here is long enough.";
  return [UNREAD, "Nothing to judge", why];
}

/**
 * @param {TabState} state
 * @param {string} noun What the tab shows.
 */
export function describeTab(state, noun) {
  const [badge, headline, detail] = findings(state, noun);
  if (!isOff(state.link)) return { badge, headline, detail, tooltip: `Ghostlight: ${headline}` };
  return { badge: "off", headline, detail, tooltip: `Ghostlight: ${describeLink(state.link).label}. ${headline}` };
}
