/** Keeps one document's marks up to date as its text changes. */

/** @import { Answer } from "../shared/messages.js" */
/** @import { PassageResult, Sensitivity } from "../shared/protocol.js" */
/** @import { Mark, Reading } from "./types.js" */
import { CheckError } from "../shared/check-error.js";
import { requestCheck, watchDaemon } from "../shared/client.js";
import { whenReady } from "../shared/link.js";
import { sleep, unlessAborted } from "../shared/signals.js";
import { nearView } from "./geometry.js";
import { createMark, follow, spansOf } from "./marks.js";
import { inSlices } from "./slices.js";
import { restOf } from "./spans.js";

/** Less text is never judged, and a smaller change hardly ever alters a verdict. */
const PASSAGE_CHARACTERS = 100;
/** Small changes and failed checks are followed up after a wait that doubles each time. */
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;
const SCROLL_PAUSE_MS = 150;
const FINAL_ERRORS = ["bad_request", "too_large"];

/**
 * Characters in the blocks that `reading` has and `other` lacks.
 * @param {Reading} reading
 * @param {Reading} [other]
 */
function textBeyond(reading, other) {
  return reading.document.blocks.reduce((sum, { id, text }) => sum + (other?.blocks.has(id) ? 0 : text.length), 0);
}

/**
 * @param {Reading} reading
 * @param {Reading} other
 */
function isSameText({ document: { blocks } }, { document: other }) {
  return blocks.length === other.blocks.length && blocks.every(({ id }, index) => id === other.blocks[index].id);
}

export class Scan {
  reading;
  /** @type {Mark[]} */
  marks = [];
  judged = 0;
  /**
   * Of the last check that was finished.
   * @type {(Answer & { reading: Reading }) | undefined}
   */
  #answer;
  /** @type {string | null} */
  problem = null;
  /** Until the first check is done, and again after a change that matters. */
  scanning = false;
  #sensitivity;
  #onChange;
  /**
   * The reading last sent to the daemon.
   * @type {Reading | undefined}
   */
  #sent;
  /** @type {AbortController | null} */
  #running = null;
  /** @type {(() => void) | null} */
  #onScroll = null;

  /**
   * @param {Reading} reading
   * @param {Sensitivity} sensitivity
   * @param {() => void} onChange
   */
  constructor(reading, sensitivity, onChange) {
    this.reading = reading;
    this.#sensitivity = sensitivity;
    this.#onChange = onChange;
  }

  /** @param {Reading} reading */
  update(reading) {
    this.reading = reading;
    this.marks = this.marks.flatMap((mark) => follow(mark, reading));
    const sent = this.#sent;
    if (!sent || textBeyond(reading, sent) + textBeyond(sent, reading) >= PASSAGE_CHARACTERS) {
      this.stop();
      this.#start(true);
    } else if (!this.#running && !isSameText(reading, sent)) this.#start(false);
  }

  /** Cancel the check in progress. The next update takes it up again. */
  stop() {
    if (!this.#running) return;
    this.#running.abort();
    this.#running = this.#onScroll = null;
    this.#sent = undefined;
  }

  /** All but its marks, of which the user may have dismissed some. */
  get summary() {
    const { passages = [], leftOut = {}, fewestWords = 0 } = this.#answer ?? {};
    const judgedWords = passages.reduce((sum, { reason, word_count: words }) => sum + (reason ? 0 : words), 0);
    const { judged, problem } = this;
    return { judged, judgedWords, leftOut, fewestWords, quotedWords: leftOut.quoted ?? 0, problem };
  }

  /** The text that the daemon did not take for the sender's own, less any signature. */
  quoted() {
    if (!this.#answer?.leftOut.quoted) return null;
    const { passages, reading } = this.#answer;
    const own = Map.groupBy(
      passages.flatMap(({ ranges }) => spansOf(ranges, reading)),
      ({ block }) => block,
    );
    const blocks = [...reading.blocks.values()].filter(({ hint }) => hint !== "signature");
    const spans = blocks.flatMap((block) => restOf(block, own.get(block) ?? []));
    return spans.length ? { reading, spans } : null;
  }

  /** Have the daemon read next whatever is now in view. */
  viewChanged() {
    this.#onScroll?.();
  }

  /** @param {boolean} urgent */
  #start(urgent) {
    if (textBeyond(this.reading) < PASSAGE_CHARACTERS) {
      this.judged = 0;
      this.scanning = false;
      this.#sent = this.#answer = undefined;
      return;
    }
    this.#running = new AbortController();
    const { signal } = this.#running;
    this.scanning = urgent;
    this.#run(signal).catch(unlessAborted(signal));
  }

  /**
   * Check until the text has stood still for one whole wait.
   * @param {AbortSignal} signal
   */
  async #run(signal) {
    for (let wait = FIRST_WAIT_MS; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
      if (!this.scanning) {
        await sleep(wait, signal);
        if (this.#sent && isSameText(this.reading, this.#sent)) break;
      }
      try {
        await this.#check(signal);
        this.problem = null;
      } catch (error) {
        if (!(error instanceof CheckError)) throw error;
        if (!FINAL_ERRORS.includes(error.code)) {
          await sleep(error.code === "offline" ? FIRST_WAIT_MS : wait, signal);
          await whenReady(watchDaemon, signal);
          this.#sent = undefined;
          continue;
        }
        this.problem = error.message;
      }
      this.scanning = false;
      this.#onChange();
    }
    this.#running = null;
  }

  /** @param {AbortSignal} signal */
  async #check(signal) {
    const sent = this.reading;
    this.#sent = sent;
    const visible = await this.#visibleBlocks(signal);
    // Earlier marks stand until this check is done, so that nothing flickers.
    const standing = new Set(this.marks.flatMap((mark) => mark.spans.map((span) => span.block.id)));
    /** @type {Map<number, Mark>} */
    const found = new Map();

    /** @param {PassageResult[]} passages */
    const onPassages = (passages) => {
      for (const passage of passages.filter(({ marked }) => marked)) {
        const mark = createMark(passage, sent);
        const isNew = !found.has(passage.index) && !mark.spans.some((span) => standing.has(span.block.id));
        if (isNew) this.marks.push(...follow(mark, this.reading));
        found.set(passage.index, mark);
      }
      this.judged ||= countJudged(passages);
      this.#onChange();
    };

    const options = { scan: true, sensitivity: this.#sensitivity };
    const answer = await requestCheck(
      { document: sent.document, options, priority: "background", visible },
      { signal, onPassages, onStart: (show) => this.#followView(show, signal) },
    );
    this.#onScroll = null;
    this.marks = [...found.values()].flatMap((mark) => follow(mark, this.reading));
    this.judged = countJudged(answer.passages);
    this.#answer = { ...answer, reading: sent };
  }

  /**
   * @param {(visible: string[]) => void} show
   * @param {AbortSignal} signal
   */
  #followView(show, signal) {
    let waiting = false;
    const tell = async () => {
      waiting = true;
      await sleep(SCROLL_PAUSE_MS, signal);
      const visible = await this.#visibleBlocks(signal);
      waiting = false;
      show(visible);
    };
    if (!signal.aborted) this.#onScroll = () => waiting || tell().catch(unlessAborted(signal));
  }

  /** @param {AbortSignal} signal */
  async #visibleBlocks(signal) {
    const inView = await inSlices(
      nearView([...this.reading.blocks.values()], (block) => [block], 0),
      signal,
    );
    return inView.map(({ id }) => id).filter((id) => this.#sent?.blocks.has(id));
  }
}

/** @param {PassageResult[]} passages */
function countJudged(passages) {
  return passages.filter(({ verdict }) => verdict !== "not_checked").length;
}
