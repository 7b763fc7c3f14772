"""The report for people. A mark is a bar in the margin as well as a colour, so it survives a pipe."""

import io
import math
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import click
from rich.cells import cell_len, set_cell_size

from ghostlight.cli.reports import write
from ghostlight.cli.terminal import printable
from ghostlight.readers.document import Reason
from ghostlight.readers.extracted import ExtractedText
from ghostlight.readers.inputs import Item
from ghostlight.results import PassageResult, Verdict, strongest

_VERDICTS: dict[Verdict, str] = {
    "likely_ai": "likely AI",
    "possibly_ai": "possibly AI",
    "no_sign": "no sign found",
    "not_checked": "not checked",
}
_REASONS: dict[Reason, str] = {"too_short": "too short", "language": "not English", "not_prose": "not prose"}
_COLOURS: dict[Verdict, str] = {"likely_ai": "magenta", "possibly_ai": "yellow"}
_CAVEAT = 'A mark is evidence, not proof. "No sign found" does not show that a person wrote the text.'
_WIDEST = 110
# In a longer document, unmarked passages are only counted.
_LISTED_PASSAGES = 12


class ReadableReport:
    def __init__(self, show_all: bool) -> None:
        self._show_all = show_all
        self._width = max(40, min(shutil.get_terminal_size().columns, _WIDEST))
        self._verdicts: Counter[Verdict] = Counter()
        self._in_table = False
        self._bar = "┃" if "utf" in sys.stdout.encoding.lower() else "|"
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")

    def add(self, item: Item, results: Sequence[PassageResult]) -> None:
        verdict = strongest(result.verdict for result in results)
        is_row = item.number is not None and not self._show_all
        lines = [""] if self._verdicts and not (is_row and self._in_table) else []
        lines += [self._row(item, results, verdict)] if is_row else self._document(item, results, verdict)
        self._in_table = is_row
        self._verdicts[verdict] += 1
        _print(lines)

    def finish(self) -> None:
        lines = []
        if self._verdicts.total() > 1:
            counts = (f"{self._verdicts[key]:,} {words}" for key, words in _VERDICTS.items() if self._verdicts[key])
            lines += self._wrap(f"{self._verdicts.total():,} documents: {', '.join(counts)}.")
        if self._verdicts.keys() - {"not_checked"}:
            lines += [click.style(line, dim=True) for line in self._wrap(_CAVEAT)]
        if lines:
            _print(["", *lines])

    def _row(self, item: Item, results: Sequence[PassageResult], verdict: Verdict) -> str:
        if item.headers:
            about = f"{_fit(printable(item.headers.sender), self._width * 3 // 10)}  {printable(item.headers.subject)}"
        else:
            about = printable(item.id)
        note = f"  ({_why_unchecked(item, results)})" if verdict == "not_checked" else ""
        is_marked = any(result.marked for result in results)
        start = f"{self._bar if is_marked else ' '} {_VERDICTS[verdict]:<13} {item.number:>5}  "
        room = max(self._width - len(start) - len(note), self._width // 2)
        return _styled(start, verdict) + _fit(about, room).rstrip() + note

    def _document(self, item: Item, results: Sequence[PassageResult], verdict: Verdict) -> Iterator[str]:
        checked = [result for result in results if result.verdict != "not_checked"]
        marked = [result for result in results if result.marked]
        yield click.style(printable(item.id), bold=True)
        if item.headers:
            yield f"From: {printable(item.headers.sender)}"
            yield f"Subject: {printable(item.headers.subject)}"
        plural = "" if len(checked) == 1 else "s"
        detail = f"{len(marked):,} of {len(checked):,} checked passage{plural} marked"
        heading = _VERDICTS[verdict][0].upper() + _VERDICTS[verdict][1:]
        yield f"{_styled(heading, verdict)}: {detail if checked else _why_unchecked(item, results)}"

        extracted = ExtractedText(item.document)
        line, counted = 1, 0
        for result in results if self._show_all else checked if len(checked) <= _LISTED_PASSAGES else marked:
            spans = extracted.spans(result.ranges)
            line, counted = line + extracted.text.count("\n", counted, spans[0][0]), spans[0][0]
            # Lines of the extracted text are the file's own only in plain text.
            place = f"Line {line:,}" if item.is_verbatim else f"Passage {result.index + 1:,}"
            yield ""
            yield from self._passage(place, "\n\n".join(extracted.text[start:end] for start, end in spans), result)
        if not self._show_all and len(checked) > max(len(marked), _LISTED_PASSAGES):
            yield ""
            yield "--all shows the unmarked passages too."

    def _passage(self, place: str, text: str, result: PassageResult) -> Iterator[str]:
        margin = _styled(f"{self._bar} ", result.verdict) if result.marked else "  "
        reason = f" ({_REASONS[result.reason]})" if result.reason else ""
        yield f"{margin}{place}: {_styled(_VERDICTS[result.verdict], result.verdict)}{reason}"
        if result.marked or self._show_all:
            runs = groupby(text.splitlines(), lambda line: bool(line.strip()))
            lines = [line for is_text, run in runs for line in (self._wrap(" ".join(run)) if is_text else [""])]
        else:
            lines = [_fit(printable(text), self._width - 2).rstrip()]
        for line in lines:
            yield margin + click.style(line, fg=_COLOURS.get(result.verdict) if result.marked else None)
        for note in _evidence(result):
            yield from (margin + click.style(line, dim=True) for line in self._wrap(note))

    def _wrap(self, text: str) -> list[str]:
        return textwrap.wrap(printable(text), self._width - 2, break_long_words=False)


def _evidence(result: PassageResult) -> Iterator[str]:
    if result.score is None or result.human_rate is None:
        return
    figures = f"Score {result.score:.1f}"
    if scores := result.scores:
        figures += f", SPOT {scores.spot:#.3g}, RepreGuard {scores.repreguard:.2f}"
        figures += f", IED {scores.ied:.2f}, IEGD {scores.iegd:.2f}"
    yield figures
    if result.verdict != "no_sign":
        context = " The passages around it decided the verdict." if result.by_context else ""
        yield f"{rarity(result.human_rate)} human paragraphs score this high.{context}"


def rarity(human_rate: float) -> str:
    """Rounded so that it never overstates."""
    if human_rate >= 0.02:
        return f"About {math.ceil(human_rate * 100)} in 100"
    one_in = math.ceil(1 / max(human_rate, 1e-6)) - 1
    return f"Fewer than 1 in {one_in - one_in % 10 ** (len(str(one_in)) - 1):,}"


def _why_unchecked(item: Item, results: Sequence[PassageResult]) -> str:
    lengths: Counter[Reason] = Counter()
    for result in results:
        if result.reason:
            lengths[result.reason] += sum(part.end - part.start for part in result.ranges)
    if lengths:
        return _REASONS[lengths.most_common(1)[0][0]]
    return item.problem or ("no words of the sender's own" if item.document.kind == "mail" else "no text")


def _styled(text: str, verdict: Verdict) -> str:
    return click.style(text, fg=_COLOURS[verdict], bold=True) if verdict in _COLOURS else text


def _fit(text: str, width: int) -> str:
    """Cut or padded to that many cells."""
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 3) + "..."


def _print(lines: Sequence[str]) -> None:
    write("\n".join(lines) + "\n")
