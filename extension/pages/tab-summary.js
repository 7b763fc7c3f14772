/** @import { TabSummary } from "../shared/messages.js" */
import { watchDaemon } from "../shared/client.js";
import { takesScans } from "../shared/readiness.js";
import { openNextMark, tellTab, watchTab } from "../shared/tab-summary.js";
import { button, h } from "../ui/dom.js";
import { describeSummary } from "../ui/wording.js";

/** How long a tab has to answer before it counts as one that cannot be scanned. */
const ANSWER_MS = 400;

/**
 * Keep in `element` what the scan of a tab has found, with a button for the next step.
 * @param {HTMLElement} element
 * @param {number} tabId
 * @param {string} noun What the tab shows.
 * @param {(summary: TabSummary) => void} [onSummary]
 */
export function showTabSummary(element, tabId, noun, onSummary) {
  const headline = h("h2", { id: "headline" }, `This ${noun}`);
  const detail = h("p", { id: "detail", class: "note" });
  const action = { class: "button primary", hidden: "" };
  const next = button("Next mark", () => openNextMark(tabId), { id: "next", ...action });
  const scan = button("Scan now", () => tellTab(tabId, { type: "scan" }), { id: "scan", ...action });
  element.append(h("div", { class: "row" }, h("div", { role: "status" }, headline, detail), next, scan));
  /** @type {TabSummary | null} */
  let summary = null;
  let reachable = true;

  function show() {
    const wording = describeSummary(summary, reachable, noun);
    headline.textContent = wording.headline;
    detail.textContent = wording.detail;
    next.hidden = !summary?.marks;
    scan.hidden = !summary || summary.active;
  }

  watchTab(tabId, (latest) => {
    summary = latest;
    show();
    onSummary?.(latest);
  });
  watchDaemon((link) => {
    reachable = takesScans(link);
    if (summary) show();
  });
  setTimeout(show, ANSWER_MS);
}
