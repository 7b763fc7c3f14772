/** The card: runs one full check and explains its result. The same card floats over pages and sits in our own. */

/** @import { Methods } from "../shared/messages.js" */
/** @import { CheckRequest, PassageResult } from "../shared/protocol.js" */
import { requestCheck, watchDaemon } from "../shared/client.js";
import { onAbort } from "../shared/signals.js";
import { button, fill, h } from "./dom.js";
import { methodsView } from "./methods.js";
import { byStrength, createPassageList } from "./passage-list.js";
import { sentencesView, textReader } from "./sentences.js";
import { describeLink, describeOmissions } from "./wording.js";
import { wordsView } from "./words.js";

/** Greetings and headings, which are never judged, would crowd the list. They are counted as left out. */
const FRAGMENT_WORDS = 15;

/**
 * @typedef {object} CardOptions
 * @property {AbortSignal} signal Cancels the check.
 * @property {PassageResult} [known] What a scan said of this text, to show until the full check is in.
 * @property {() => void} [onClose]
 * @property {(passage: PassageResult) => void} [onShow]
 * @property {(passage: PassageResult) => ((dismissed: boolean) => void) | undefined} [dismissalOf] A function that
 *   removes the passage's mark or brings it back, if it has one.
 */

/**
 * The card's last line, with "This is wrong" for the passage shown.
 * @param {CardOptions["dismissalOf"]} dismissalOf
 */
function createFoot(dismissalOf) {
  const note = h("p", { "aria-live": "polite" });
  const toggle = h("button", { type: "button", class: "button" });
  const element = h("div", { class: "foot" }, note);
  /**
   * By where the passage begins. They are kept, since a passage whose mark is gone gets no new one.
   * @type {Map<string, (dismissed: boolean) => void>}
   */
  const offered = new Map();
  const undoable = new Set();

  /** @param {PassageResult} [passage] */
  function show(passage) {
    const place = passage ? `${passage.ranges[0].block}:${passage.ranges[0].start}` : "";
    const dismiss = offered.get(place) ?? (passage?.verdict !== "not_checked" && passage && dismissalOf?.(passage));
    const isDismissed = undoable.has(place);
    note.textContent = isDismissed ? "The mark is removed." : "A mark is evidence, not proof.";
    if (!dismiss) return toggle.remove();
    offered.set(place, dismiss);
    toggle.textContent = isDismissed ? "Undo" : "This is wrong";
    toggle.onclick = () => {
      dismiss(!isDismissed);
      if (!undoable.delete(place)) undoable.add(place);
      show(passage);
    };
    if (!toggle.parentNode) element.append(toggle);
  }

  show();
  return { element, show };
}

/**
 * @param {CheckRequest} request
 * @param {CardOptions} options
 */
export function createCard(request, { signal, known, onClose, onShow, dismissalOf }) {
  const textOf = textReader(request.document);
  const title = h("h2", {}, "Checking…");
  const explanation = h("p", { class: "explanation" });
  const [evidence, progress] = [h("div"), h("div")];
  const foot = createFoot(dismissalOf);
  const list = createPassageList(textOf, ({ index }) => {
    chosen = index;
    showResults();
  });
  const card = h(
    "section",
    { class: "card", tabindex: "-1", "aria-label": "Ghostlight's verdict" },
    h(
      "div",
      { class: "head" },
      h("span", { class: "emblem" }, h("span", { class: "ghost" })),
      h("div", { role: "status" }, title, explanation),
      onClose && button("×", onClose, { class: "icon-button close", "aria-label": "Close" }),
    ),
    list.element,
    evidence,
    progress,
    foot.element,
  );
  /** @type {PassageResult[]} */
  const results = [];
  /** @type {Methods} */
  let methods = {};
  /** @type {number | undefined} */
  let chosen;
  /** @type {PassageResult | undefined} */
  let shown;

  /** @param {PassageResult} passage */
  function show(passage) {
    if (passage === shown) return;
    shown = passage;
    const { verdict, wording, scores, words } = passage;
    card.dataset.verdict = verdict;
    if (wording) [title.textContent, explanation.textContent] = [wording.title, wording.explanation];
    fill(
      evidence,
      sentencesView(passage, textOf),
      scores && methodsView(scores, methods),
      words && h("details", {}, h("summary", {}, "How predictable was each word?"), wordsView(words)),
    );
    foot.show(passage);
    onShow?.(passage);
  }

  function showResults() {
    const all = results.filter(Boolean);
    const weighty = all.filter(({ reason, word_count: words }) => !reason || words > FRAGMENT_WORDS);
    const passages = weighty.length ? weighty : all.slice(0, 1);
    const passage = chosen === undefined ? byStrength(passages)[0] : results[chosen];
    if (!passage) return;
    show(passage);
    list.show(passages, passage);
  }

  async function check() {
    const pending = h("p", { class: "pending" }, "Reading the text…");
    const waiting = new AbortController();
    onAbort(signal, () => waiting.abort());
    card.ariaBusy = "true";
    fill(progress, pending);
    watchDaemon((link) => {
      const { label, advice } = describeLink(link);
      const isHeldUp = link.state === "downloading" || link.state === "loading";
      pending.textContent = isHeldUp ? `${label}. ${advice}` : "Reading the text…";
    }, waiting.signal);
    try {
      const answer = await requestCheck(request, {
        signal,
        onPassages: (passages, ranges) => {
          for (const passage of passages) results[passage.index] = passage;
          methods = ranges;
          showResults();
        },
      });
      if (!shown) title.textContent = "Nothing to judge";
      // A lone passage that was not judged says why itself.
      const omissions = answer.passages.length !== 1 || !shown?.reason ? describeOmissions(answer) : "";
      fill(progress, omissions && h("p", { class: "aside" }, omissions));
    } catch (error) {
      if (!shown) title.textContent = "Could not check this text";
      const cause = h("p", { role: "alert" }, /** @type {Error} */ (error).message);
      fill(progress, h("div", { class: "failure" }, cause, button("Try again", retry)));
    } finally {
      waiting.abort();
      card.ariaBusy = null;
    }
  }

  function retry() {
    if (!shown) title.textContent = "Checking…";
    card.focus({ preventScroll: true });
    check();
  }

  if (known) show(known);
  check();
  return card;
}
