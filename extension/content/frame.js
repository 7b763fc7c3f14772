/** Ghostlight in one frame: its scans, their marks and the card. */

/** @import { Summary } from "../shared/messages.js" */
/** @import { Sensitivity } from "../shared/protocol.js" */
/** @import { Mark, Source } from "./types.js" */
import { dismiss, dismissals } from "../shared/dismissals.js";
import { onAbort } from "../shared/signals.js";
import { selectionRequest } from "../shared/text-request.js";
import { FloatingCard } from "./floating-card.js";
import { bringIntoView, enclose, linesOf } from "./geometry.js";
import { inReadingOrder } from "./marks.js";
import { Overlay } from "./overlay.js";
import { Painter } from "./painter.js";
import { Scanner } from "./scanner.js";
import { readSelection } from "./selection.js";
import { overlap, toRange } from "./spans.js";

export class Frame {
  #source;
  #listeners;
  #signal;
  /** @type {{ overlay: Overlay, card: FloatingCard } | undefined} */
  #builtView;
  /** @type {{ scanner: Scanner, sensitivity: Sensitivity, running: AbortController, painter?: Painter } | null} */
  #active = null;
  /** @type {Set<string>} */
  #dismissed = new Set();
  /**
   * Keys of the marks that "next mark" has been to.
   * @type {Set<string>}
   */
  #visited = new Set();

  /**
   * @param {Source} source
   * @param {{ onChange?: () => void, onLayout?: () => void }} listeners
   * @param {AbortSignal} signal
   */
  constructor(source, listeners, signal) {
    this.#source = source;
    this.#listeners = listeners;
    this.#signal = signal;
    onAbort(signal, () => this.stopScanning());
  }

  /** Built at first need, since most frames never show anything. */
  get #view() {
    if (!this.#builtView) {
      const overlay = new Overlay();
      this.#builtView = { overlay, card: new FloatingCard(overlay, this.#signal) };
    }
    return this.#builtView;
  }

  get #scans() {
    return this.#active?.scanner.scans ?? [];
  }

  get #marks() {
    const marks = this.#scans.flatMap((scan) => scan.marks.toSorted(inReadingOrder));
    return marks.filter((mark) => !this.#dismissed.has(mark.fingerprint));
  }

  /** @returns {Summary & { unvisited: number }} */
  get summary() {
    const marks = this.#marks;
    return {
      marks: marks.length,
      unvisited: marks.filter((mark) => !this.#visited.has(mark.key)).length,
      judged: this.#scans.reduce((sum, scan) => sum + scan.judged, 0),
      active: Boolean(this.#active),
      scanning: this.#active?.scanner.scanning ?? false,
      problem: this.#scans.find((scan) => scan.problem)?.problem ?? null,
    };
  }

  /** @param {Sensitivity} sensitivity */
  scan(sensitivity) {
    if (this.#active?.sensitivity === sensitivity || this.#signal.aborted) return;
    this.stopScanning();
    const running = new AbortController();
    /** @param {{ fingerprints: string[] }} stored */
    const keep = ({ fingerprints }) => {
      this.#dismissed = new Set(fingerprints);
      this.#refresh();
    };
    dismissals.read().then(keep);
    dismissals.watch(keep, running.signal);
    const onLayout = () => {
      this.#listeners.onLayout?.();
      this.#active?.painter?.repaint();
    };
    const scanner = new Scanner(
      this.#source,
      sensitivity,
      { onChange: () => this.#refresh(), onLayout },
      running.signal,
    );
    this.#active = { scanner, sensitivity, running };
    this.#refresh();
  }

  /** Leave the page as it was, with nothing observing it. */
  stopScanning() {
    const active = this.#active;
    this.#active = null;
    this.#builtView?.card.close();
    this.#builtView?.overlay.host.remove();
    active?.running.abort();
    if (active) this.#refresh();
  }

  async checkSelection() {
    const { request, spans, anchor } = await readSelection(this.#source);
    const marks = this.#marks.filter((mark) => mark.spans.some((own) => spans.some((span) => overlap(own, span))));
    this.#view.card.open(request, anchor, { onDismiss: marks.length ? () => this.#dismiss(marks) : undefined });
  }

  /** Go round the marks again from the first. */
  forgetVisits() {
    this.#visited.clear();
  }

  openNextMark() {
    const mark = this.#marks.find(({ key }) => !this.#visited.has(key));
    if (!mark) return;
    this.#visited.add(mark.key);
    this.#listeners.onChange?.();
    bringIntoView(mark.spans);
    this.#open(mark);
  }

  closeCard() {
    this.#builtView?.card.close();
  }

  #refresh() {
    const active = this.#active;
    if (active && this.#scans.some((scan) => scan.judged)) {
      active.painter ??= new Painter(this.#view.overlay, (mark) => this.#open(mark), active.running.signal);
    }
    active?.painter?.show(this.#marks);
    this.#listeners.onChange?.();
  }

  /** @param {Mark} drawn */
  #open(drawn) {
    const scan = this.#scans.find(({ marks }) => marks.some(({ key }) => key === drawn.key));
    const mark = scan?.marks.find(({ key }) => key === drawn.key);
    const lines = linesOf(mark?.spans ?? []);
    if (!scan || !mark || !lines.length) return;
    const painter = this.#active?.painter;
    this.closeCard();
    painter?.emphasise(mark);
    this.#view.card.open(selectionRequest(scan.reading.document, mark.spans.map(toRange)), enclose(lines), {
      known: mark.passage,
      onDismiss: () => this.#dismiss([mark]),
      onClose: () => painter?.emphasise(null),
    });
  }

  /** @param {Mark[]} marks */
  #dismiss(marks) {
    const fingerprints = marks.map((mark) => mark.fingerprint);
    for (const fingerprint of fingerprints) this.#dismissed.add(fingerprint);
    dismiss(fingerprints);
    this.#refresh();
  }
}
