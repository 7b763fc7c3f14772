/** The card: runs one full check and explains its result. The same card floats over pages and sits in our own. */

/** @import { Answer } from "../shared/messages.js" */
/** @import { CheckRequest, PassageResult, Word } from "../shared/protocol.js" */
import { requestCheck, watchDaemon } from "../shared/client.js";
import { button, fill, h } from "./dom.js";
import { methodsView } from "./methods.js";
import { describeLink, describeVerdict } from "./wording.js";
import { wordsView } from "./words.js";

const STRENGTH = ["not_checked", "no_sign", "possibly_ai", "likely_ai"];
const DISAGREEMENT =
  "Each method looks at one signal, and each alone is often wrong. The verdict comes from a detector that weighs " +
  "many signals and the text around this passage, so it can differ from any of the three.";
/** What a selection without any prose in it amounts to. */
const NOTHING_JUDGED = /** @type {PassageResult} */ ({ verdict: "not_checked", reason: "too_short", human_rate: null });

/**
 * @typedef {object} CardOptions
 * @property {AbortSignal} signal Cancels the check.
 * @property {PassageResult} [known] What a scan said of this text, to show until the full check is in.
 * @property {() => void} [onClose]
 * @property {() => void} [onDismiss] Offered as "This is wrong".
 */

/**
 * @param {string} summary
 * @param {Node} content
 */
function fold(summary, content) {
  return h("details", {}, h("summary", {}, summary), content);
}

/** @param {Word[]} words */
function opening(words) {
  return words.slice(0, 15).reduce((text, word) => text + word.text, "");
}

/** @param {PassageResult[]} passages */
function strongest(passages) {
  const strengths = passages.map(({ verdict, marked }) => STRENGTH.indexOf(verdict) + (marked ? 0.5 : 0));
  return strengths.indexOf(Math.max(...strengths));
}

/**
 * Buttons to go through a selection of several passages.
 * @param {PassageResult[]} passages
 * @param {number} first
 * @param {(passage: PassageResult) => void} show
 */
function pager(passages, first, show) {
  const suspect = passages.filter(({ verdict }) => verdict.endsWith("_ai")).length;
  const position = h("span");
  let index = first;
  /** @param {number} step */
  const turn = (step) => {
    index = (index + step + passages.length) % passages.length;
    position.textContent = `Passage ${index + 1} of ${passages.length} (${suspect || "none"} suspect)`;
    show(passages[index]);
  };
  turn(0);
  return h(
    "div",
    { class: "pager" },
    position,
    button("‹", () => turn(-1), { class: "icon-button", "aria-label": "Previous passage" }),
    button("›", () => turn(1), { class: "icon-button", "aria-label": "Next passage" }),
  );
}

/**
 * @param {CheckRequest} request
 * @param {CardOptions} options
 */
export function createCard(request, { signal, known, onClose, onDismiss }) {
  const title = h("h2", {}, "Checking…");
  const explanation = h("p", { class: "explanation" });
  const evidence = h("div", { class: "evidence" }, h("p", { class: "pending" }));
  const card = h(
    "section",
    { class: "card", tabindex: "-1", "aria-label": "Ghostlight's verdict", "aria-busy": "true" },
    h("span", { class: "emblem" }, h("span", { class: "ghost" })),
    h("div", { class: "verdict", role: "status" }, title, explanation),
    onClose && button("×", onClose, { class: "icon-button close", "aria-label": "Close" }),
    evidence,
    h(
      "div",
      { class: "foot" },
      h("p", {}, "A mark is evidence, not proof."),
      onDismiss && button("This is wrong", onDismiss),
    ),
  );

  /** @param {PassageResult} passage */
  function showVerdict(passage) {
    const wording = describeVerdict(passage);
    card.dataset.verdict = passage.verdict;
    title.textContent = wording.title;
    explanation.textContent = wording.explanation;
  }

  /** @param {Answer} answer */
  function showAnswer({ passages, methods }) {
    const details = h("div");
    /** @param {PassageResult} passage */
    const show = (passage) => {
      const { scores, words } = passage;
      showVerdict(passage);
      fill(
        details,
        passages.length > 1 && words && h("p", { class: "opening" }, opening(words)),
        scores && methodsView({ ...scores }, methods),
        words && fold("How predictable was each word?", wordsView(words)),
        scores && fold("Why can a method disagree?", h("p", {}, DISAGREEMENT)),
      );
    };
    if (passages.length <= 1) show(passages[0] ?? NOTHING_JUDGED);
    fill(evidence, passages.length > 1 && pager(passages, strongest(passages), show), details);
  }

  /** @param {Error} error */
  function showFailure({ message }) {
    if (!known) title.textContent = "Could not check this text";
    fill(evidence, h("p", { class: "failure", role: "alert" }, message));
  }

  if (known) showVerdict(known);
  const waiting = new AbortController();
  watchDaemon((link) => {
    const { label, advice } = describeLink(link);
    const isHeldUp = link.state === "downloading" || link.state === "loading";
    evidence.querySelector(".pending")?.replaceChildren(isHeldUp ? `${label}. ${advice}` : "Reading the text…");
  }, waiting.signal);
  requestCheck(request, { signal })
    .then(showAnswer, showFailure)
    .finally(() => {
      waiting.abort();
      card.removeAttribute("aria-busy");
    });
  return card;
}
