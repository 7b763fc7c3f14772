/** @import { Summary, TabCommand, TabState } from "../shared/messages.js" */
import { tellBackground, tellTab, watchTab } from "../shared/client.js";
import { button, fill, h } from "../ui/dom.js";
import { describeTab, markedShare } from "../ui/standing.js";
import { describeOmissions, grouped } from "../ui/wording.js";

/**
 * Keep in a popup's `element` what the scan of a tab has found, with buttons for the next steps.
 * @param {HTMLElement} element
 * @param {number} tabId
 * @param {string} noun What the tab shows.
 * @param {(state: TabState) => void} [onState]
 */
export function showTabSummary(element, tabId, noun, onState) {
  /**
   * Each command opens a card, which the popup would cover.
   * @param {TabCommand} command
   */
  const hand = (command) => () => tellBackground({ type: "command", tabId, command }).finally(() => window.close());
  const headline = h("h2", { id: "headline" }, `This ${noun}`);
  const detail = h("p", { id: "detail", class: "note" });
  const action = { class: "button primary", hidden: "" };
  const next = button("Next mark", hand({ type: "next-mark" }), { id: "next", ...action });
  const scan = button("Scan now", () => tellTab(tabId, { type: "scan" }), { id: "scan", ...action });
  const share = h("div", { class: "share", hidden: "" });
  const list = h("ol", { id: "marks", class: "jumps", "aria-label": "Marked passages", hidden: "" });
  const leftOut = h("p", { id: "left-out", class: "note" });
  const quoted = button("Check the quoted part", hand({ type: "check-quoted" }), { id: "quoted", hidden: "" });
  const head = h("div", { role: "status" }, h("div", { class: "row" }, headline, next, scan), detail);
  element.append(head, share, list, leftOut, quoted);
  let shownList = "";

  /** @param {Summary} summary */
  function showList({ listed, marks }) {
    // Drawing it again would take the focus from a row.
    if (shownList === JSON.stringify([listed, marks])) return;
    shownList = JSON.stringify([listed, marks]);
    fill(
      list,
      ...listed.map(({ key, opening }) =>
        h("li", {}, button(opening, hand({ type: "open-mark", key }), { class: "" })),
      ),
      marks > listed.length && h("li", { class: "note" }, `and ${grouped(marks - listed.length)} more`),
    );
  }

  watchTab(tabId, (state) => {
    const { summary, isPdf } = state;
    const wording = describeTab(state, noun);
    headline.textContent = wording.headline;
    detail.textContent = wording.detail;
    next.hidden = list.hidden = !summary?.marks;
    share.hidden = !summary?.marks || summary.scanning;
    scan.hidden = !summary || summary.active || summary.scanning || isPdf;
    quoted.hidden = !summary?.quotedWords;
    leftOut.textContent = summary && describeOmissions(summary);
    if (summary) {
      share.style.setProperty("--share", `${100 * markedShare(summary)}%`);
      showList(summary);
    }
    onState?.(state);
  });
}
