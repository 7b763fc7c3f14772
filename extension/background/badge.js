/** The toolbar button's badge: a tab's count of marks, or else "off" while the daemon is out of reach. */

/** @import { BackgroundMessage } from "../shared/messages.js" */
import { api } from "../shared/api.js";
import { watchTab } from "../shared/tab-summary.js";
import { describeLink } from "../ui/wording.js";
import { daemon } from "./connection.js";

const COUNT_COLOUR = "#6246c9";
const OFFLINE_COLOUR = "#68657a";
/** Long enough for a busy frame to report. */
const LISTEN_MS = 5000;

/** @type {Map<number, AbortController>} */
const counting = new Map();

/** @param {number} tabId */
function showCount(tabId) {
  counting.get(tabId)?.abort();
  const listening = new AbortController();
  counting.set(tabId, listening);
  setTimeout(() => {
    listening.abort();
    if (counting.get(tabId) === listening) counting.delete(tabId);
  }, LISTEN_MS);

  /** @param {{ marks: number }} summary */
  function show({ marks }) {
    // Null, unlike an empty text, lets the badge of all tabs show through.
    const text = /** @type {string} */ (marks ? String(marks) : null);
    Promise.allSettled([
      api.action.setBadgeText({ tabId, text }),
      api.action.setBadgeBackgroundColor({ tabId, color: marks ? COUNT_COLOUR : OFFLINE_COLOUR }),
    ]); // The tab may have closed.
  }
  watchTab(tabId, show, listening.signal);
}

export function keepBadge() {
  api.action.setBadgeBackgroundColor({ color: OFFLINE_COLOUR });
  api.runtime.onMessage.addListener((/** @type {BackgroundMessage} */ message, { tab }) => {
    if (message.type === "marks-changed" && tab?.id !== undefined) showCount(tab.id);
  });
  daemon.onChange((link) => {
    const down = link.state === "offline" || link.state === "failed";
    api.action.setBadgeText({ text: down ? "off" : "" });
    api.action.setTitle({ title: down ? `Ghostlight: ${describeLink(link).label.toLowerCase()}` : "Ghostlight" });
  });
}
