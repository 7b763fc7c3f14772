/** Ghostlight in one frame: its scans, their marks and the card. */

/** @import { PassageResult, Sensitivity } from "../shared/protocol.js" */
/** @import { Mark, Reading, Source, Span } from "./types.js" */
import { onAbort, sleep } from "../shared/signals.js";
import { MOST_LISTED, summarise } from "../shared/summary.js";
import { selectionRequest } from "../shared/text-request.js";
import { opening, strongestSentences } from "../ui/sentences.js";
import { enclose, hasArea, intersect } from "./boxes.js";
import { Dismissed } from "./dismissed.js";
import { clipOf } from "./exposure.js";
import { FloatingCard } from "./floating-card.js";
import { bringIntoView, linesOf } from "./geometry.js";
import { followSpans, inReadingOrder, isIntact, spansOf } from "./marks.js";
import { Overlay } from "./overlay.js";
import { Painter } from "./painter.js";
import { Scanner } from "./scanner.js";
import { readSelection } from "./selection.js";
import { coalesced, inSlices } from "./slices.js";
import { overlap, textOf, toRange } from "./spans.js";

export class Frame {
  #source;
  #listeners;
  #signal;
  #refresh;
  /** @type {{ card: FloatingCard, painter: Painter, shown: AbortController } | undefined} */
  #builtView;
  /** @type {{ scanner: Scanner, sensitivity: Sensitivity, dismissed: Dismissed, running: AbortController } | null} */
  #active = null;
  /**
   * In reading order, less those dismissed.
   * @type {Mark[]}
   */
  #marks = [];
  /** Taken at the same moment as the marks. */
  #findings = summarise([]);
  /**
   * Keys of the marks that "next mark" has been to.
   * @type {Set<string>}
   */
  #visited = new Set();

  /**
   * @param {Source} source
   * @param {{ onChange: () => void, onLayout: () => void }} listeners
   * @param {AbortSignal} signal
   */
  constructor(source, listeners, signal) {
    this.#source = source;
    this.#listeners = listeners;
    this.#signal = signal;
    this.#refresh = coalesced(() => this.#takeStock(), signal);
    onAbort(signal, () => this.rest());
  }

  /** Built at first need, since most frames never show anything. */
  get #view() {
    if (!this.#builtView) {
      const shown = new AbortController();
      const overlay = new Overlay(shown.signal);
      const painter = new Painter(overlay, (mark) => this.#openMark(mark.key), shown.signal);
      this.#builtView = { painter, card: new FloatingCard(overlay, painter.repaint, shown.signal), shown };
    }
    return this.#builtView;
  }

  get #scans() {
    return this.#active?.scanner.scans ?? [];
  }

  get summary() {
    const marks = this.#marks;
    return {
      ...this.#findings,
      marks: marks.length,
      unvisited: marks.filter((mark) => !this.#visited.has(mark.key)).length,
      markedWords: marks.reduce((sum, { passage }) => sum + passage.word_count, 0),
      listed: marks.slice(0, MOST_LISTED).map(({ key, spans }) => ({ key, opening: opening(textOf(spans[0])) })),
    };
  }

  /** @param {Sensitivity} sensitivity */
  scan(sensitivity) {
    if (this.#active?.sensitivity === sensitivity || this.#signal.aborted) return;
    this.stopScanning();
    const running = new AbortController();
    const onLayout = () => {
      this.#listeners.onLayout();
      this.#builtView?.painter.repaint();
    };
    const dismissed = new Dismissed(this.#refresh, running.signal);
    const scanner = new Scanner(this.#source, sensitivity, { onChange: this.#refresh, onLayout }, running.signal);
    this.#active = { scanner, sensitivity, dismissed, running };
    this.#findings = summarise([{ active: true, scanning: true }]);
  }

  stopScanning() {
    if (this.#active) this.rest();
  }

  /** Leave the page as it was, with nothing observing it. */
  rest() {
    this.#active?.running.abort();
    this.#builtView?.shown.abort();
    this.#active = null;
    this.#builtView = undefined;
    this.#marks = [];
    this.#findings = summarise([]);
  }

  async checkSelection() {
    const selected = await readSelection(this.#source);
    if ("spans" in selected) return this.#open(selected.reading, selected.spans);
    const locate = () => selected.anchor.getBoundingClientRect();
    this.#view.card.open(selected.request, locate, {});
  }

  checkQuoted() {
    const quoted = this.#scans.map((scan) => scan.quoted()).find(Boolean);
    if (!quoted) return;
    bringIntoView(quoted.spans);
    this.#open(quoted.reading, quoted.spans);
  }

  /** Go round the marks again from the first. */
  forgetVisits() {
    this.#visited.clear();
  }

  /** @param {string} [key] Without one, the next mark. */
  goToMark(key) {
    const at = this.#marks.findIndex((mark) => (key ? mark.key === key : !this.#visited.has(mark.key)));
    if (at < 0) return;
    this.#visited = new Set(this.#marks.slice(0, at + 1).map((mark) => mark.key));
    this.#listeners.onChange();
    bringIntoView(this.#marks[at].spans);
    this.#openMark(this.#marks[at].key);
  }

  closeCard() {
    this.#builtView?.card.close();
  }

  async #takeStock() {
    const active = this.#active;
    if (!active) return;
    const { scanner, dismissed } = active;
    const findings = summarise([{ active: true, scanning: scanner.scanning }, ...scanner.scans.map((s) => s.summary)]);
    const found = scanner.scans.flatMap((scan) => scan.marks.toSorted(inReadingOrder));
    function* sift() {
      const kept = [];
      for (const mark of found) {
        kept.push(...dismissed.sift(mark));
        yield;
      }
      return kept;
    }
    const marks = await inSlices(sift());
    if (active !== this.#active) return;
    [this.#marks, this.#findings] = [marks, findings];
    if (findings.judged || this.#builtView) this.#view.painter.show(marks);
    this.#listeners.onChange();
    await sleep(0);
  }

  /** @param {string} key */
  #openMark(key) {
    const mark = this.#marks.find((other) => other.key === key);
    const scan = mark && this.#scans.find(({ marks }) => marks.some((other) => other.key === key));
    const spans = scan && followSpans(mark.spans, scan.reading);
    if (scan && spans?.length) this.#open(scan.reading, spans, mark.passage);
  }

  /**
   * The spans as the page holds them now, in case it has rendered them again.
   * @param {Span[]} spans
   */
  #current(spans) {
    if (spans.every(isIntact)) return spans;
    return this.#scans.flatMap(({ reading }) => followSpans(spans, reading)).filter(isIntact);
  }

  /**
   * @param {Reading} reading
   * @param {Span[]} spans
   * @param {PassageResult} [known]
   */
  #open(reading, spans, known) {
    const { card, painter } = this.#view;
    const ends = [...new Set([spans[0], spans[spans.length - 1]])];
    const locate = () => {
      const lines = linesOf(this.#current(ends));
      const box = lines.length ? intersect(enclose(lines), clipOf(lines[0].element)) : null;
      return box && hasArea(box) ? box : null;
    };
    const request = selectionRequest(reading.document, spans.map(toRange));
    /** @param {PassageResult} passage */
    const marksOf = ({ ranges }) => {
      const shown = spansOf(ranges, reading);
      return this.#marks.filter((mark) => mark.spans.some((own) => shown.some((span) => overlap(own, span))));
    };
    card.open(request, locate, {
      known: known && { ...known, ranges: spans.map(toRange) },
      onShow: (passage) => {
        const strongest = spansOf(strongestSentences(passage), reading);
        painter.emphasise({ keys: marksOf(passage).map(({ key }) => key), strongest: () => this.#current(strongest) });
      },
      dismissalOf: (passage) => {
        const marks = marksOf(passage);
        return marks.length ? (dismissed) => this.#active?.dismissed.set(marks, dismissed) : undefined;
      },
      onClose: () => painter.emphasise(null),
    });
  }
}
