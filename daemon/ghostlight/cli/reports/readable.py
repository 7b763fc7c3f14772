"""The report for people. A mark is a bar in the margin as well as a colour, so it survives a pipe."""

import io
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import click
from rich.cells import cell_len, set_cell_size

from ghostlight.checking.records import CheckedDocument, CheckedPassage
from ghostlight.checking.session import Answer
from ghostlight.checking.summary import main_omission
from ghostlight.cli.reports import CAVEAT, METHODS, figures, tally, write
from ghostlight.cli.terminal import printable
from ghostlight.results import Verdict
from ghostlight.wording import LABELS, OMISSIONS, describe_share

_COLOURS: dict[Verdict, str] = {"likely_ai": "magenta", "possibly_ai": "yellow"}
_WIDEST = 110
# In a longer document, passages with no sign are only counted.
_LISTED_PASSAGES = 12


class ReadableReport:
    def __init__(self, show_all: bool) -> None:
        self._show_all = show_all
        self._width = max(40, min(shutil.get_terminal_size().columns, _WIDEST))
        self._verdicts: Counter[Verdict] = Counter()
        self._in_table = False
        self._hints: dict[str, None] = {}
        self._provenance = ""
        self._bar = "┃" if "utf" in sys.stdout.encoding.lower() else "|"
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")

    def add(self, answer: Answer) -> None:
        item, document = answer
        is_row = item.failed or ((item.number is not None or item.is_member) and not self._show_all)
        lines = [""] if self._verdicts and not (is_row and self._in_table) else []
        lines += [self._row(answer)] if is_row else self._document(document)
        self._in_table = is_row
        self._verdicts[document.verdict] += 1
        self._provenance = f"Ghostlight {document.version}, pack {document.pack}, {document.sensitivity} sensitivity."
        self._hints |= dict.fromkeys(self._hints_for(answer, is_row))
        _print(lines)

    def finish(self) -> None:
        lines = self._wrap(tally(self._verdicts)) if self._verdicts.total() > 1 else []
        notes = list(self._hints)
        if self._verdicts.keys() - {"not_checked"}:
            notes += [CAVEAT, self._provenance]
        if lines := lines + [line for note in notes for line in self._faint(note)]:
            _print(["", *lines])

    def _hints_for(self, answer: Answer, is_row: bool) -> Iterator[str]:
        item, document = answer
        if is_row and document.marked:
            yield "The marked passages are shown by --all, and in the page that --report writes."
        if item.document.kind == "mail" and document.left_out.get("quoted"):
            yield "Quoted and forwarded text was left out. --quoted judges it too."
        if item.headers and document.not_read:
            yield "Attachments were left out. --attachments checks them too."
        if self._show_all and any(passage.scores for passage in document.passages):
            yield "The verdict rests on the score alone. The published methods are for information:"
            yield from (f"{name}: {meaning}" for name, meaning in METHODS.values())
        elif not (is_row or self._show_all) and document.checked:
            yield "--all shows every passage, with the SPOT, RepreGuard and IED scores."

    def _row(self, answer: Answer) -> str:
        item, document = answer
        about = printable(item.id)
        if item.headers:
            message = (
                f"{_fit(printable(item.headers.sender), self._width * 3 // 10)}  {printable(item.headers.subject)}"
            )
            about = f"{item.number:>4}  {message}" if item.number else about
        notes = [main_omission(item, document.left_out)] if document.verdict == "not_checked" else []
        notes += [f"not read: {', '.join(document.not_read)}"] if document.not_read else []
        note = f"  ({printable('; '.join(notes))})" if notes else ""
        extent = (
            f"{document.marked:,} of {document.checked:,}, {describe_share(document.share)}" if document.marked else ""
        )
        start = f"{self._bar if document.marked else ' '} {LABELS[document.verdict]:<13} {extent:<15} "
        # A file's name is never cut, since its end tells it from the others.
        if item.headers and item.number:
            about = _fit(about, max(self._width - len(start) - len(note), self._width * 2 // 3)).rstrip()
        return _styled(start, document.verdict) + about + note

    def _document(self, document: CheckedDocument) -> Iterator[str]:
        yield click.style(printable(document.id), bold=True)
        if document.sender is not None:
            yield f"From: {printable(document.sender)}"
            yield f"Subject: {printable(document.subject)}"
        yield _styled(document.wording.title, document.verdict)
        yield from self._wrap(document.wording.explanation)
        if document.not_read:
            yield from self._wrap(f"Not read: {', '.join(document.not_read)}.")

        listed: set[Verdict] = {*_COLOURS, "no_sign"} if document.checked <= _LISTED_PASSAGES else {*_COLOURS}
        for _, stretches in groupby(document.passages, lambda passage: passage.index):
            first, *others = stretches
            if self._show_all or first.verdict in listed:
                yield ""
                yield from self._passage(first, "\n\n".join(each.text for each in [first, *others]))

    def _passage(self, passage: CheckedPassage, text: str) -> Iterator[str]:
        margin = _styled(f"{self._bar} ", passage.verdict) if passage.marked else "  "
        reason = f" ({OMISSIONS[passage.reason]})" if passage.reason else ""
        place = printable(passage.locator)
        yield f"{margin}{place[0].upper()}{place[1:]}: {_styled(LABELS[passage.verdict], passage.verdict)}{reason}"
        if passage.marked or self._show_all:
            runs = groupby(text.splitlines(), lambda line: bool(line.strip()))
            lines = [line for is_text, run in runs for line in (self._wrap(" ".join(run)) if is_text else [""])]
        else:
            lines = [_fit(printable(text), self._width - 2).rstrip()]
        for line in lines:
            yield margin + click.style(line, fg=_COLOURS.get(passage.verdict) if passage.marked else None)
        notes = [passage.wording.explanation] if passage.wording and passage.verdict in _COLOURS else []
        notes += [figures(passage)] if self._show_all else []
        yield from (margin + line for note in notes for line in self._faint(note))

    def _wrap(self, text: str) -> list[str]:
        return textwrap.wrap(printable(text), self._width - 2, break_long_words=False, break_on_hyphens=False)

    def _faint(self, text: str) -> list[str]:
        return [click.style(line, dim=True) for line in self._wrap(text)]


def _styled(text: str, verdict: Verdict) -> str:
    return click.style(text, fg=_COLOURS[verdict], bold=True) if verdict in _COLOURS else text


def _fit(text: str, width: int) -> str:
    """Cut or padded to that many cells."""
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 3) + "..."


def _print(lines: Sequence[str]) -> None:
    write("\n".join(lines) + "\n")
