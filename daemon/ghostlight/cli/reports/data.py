"""Reports for programs and spreadsheets."""

import csv
import io
import json
from collections.abc import Sequence

import click
import msgspec

from ghostlight.checking.session import Answer
from ghostlight.cli.reports import write
from ghostlight.cli.terminal import printable
from ghostlight.results import Verdict, strongest
from ghostlight.wording import LABELS

_CSV_COLUMNS = (
    *("id", "sender", "subject", "date", "verdict", "marked", "checked", "score", "human_rate", "error"),
    *("share", "locator", "words_left_out", "not_read", "version", "pack", "sensitivity"),
)
_FORMULA_OPENINGS = tuple("=+-@＝＋－＠")
_EXCERPT_CHARACTERS = 60


class JsonReport:
    def add(self, answer: Answer) -> None:
        # Escaped to ASCII, the line is safe in any terminal and any locale.
        write(json.dumps(msgspec.to_builtins(answer.document)) + "\n")

    def finish(self) -> None:
        pass


class CsvReport:
    def __init__(self) -> None:
        _write_row(_CSV_COLUMNS)

    def add(self, answer: Answer) -> None:
        document = answer.document
        row = msgspec.structs.asdict(document)
        row |= {"words_left_out": sum(document.left_out.values()), "not_read": "; ".join(document.not_read)}
        if judged := [passage for passage in document.passages if passage.score is not None]:
            top = max(judged, key=lambda passage: passage.score or 0)
            row |= {"score": top.score, "human_rate": top.human_rate, "locator": top.locator}
        _write_row([row.get(column) for column in _CSV_COLUMNS])

    def finish(self) -> None:
        pass


class Threshold:
    """For `--fail-on`: a line on standard error for each passage that reaches a verdict, as compilers write them."""

    def __init__(self, verdict: Verdict) -> None:
        self._verdict = verdict
        self._lines: list[str] = []

    @property
    def reached(self) -> bool:
        return bool(self._lines)

    def add(self, answer: Answer) -> None:
        for passage in answer.document.passages:
            if strongest([passage.verdict, self._verdict]) == passage.verdict:
                message = f"message {answer.item.number}, " if answer.item.headers and answer.item.number else ""
                place = "" if passage.line else f" ({message}{passage.locator})"
                excerpt = printable(passage.text)[:_EXCERPT_CHARACTERS]
                self._lines.append(
                    f"{answer.item.file}:{passage.line or 1}: {LABELS[passage.verdict]}{place}: {excerpt}"
                )

    def finish(self) -> None:
        for line in self._lines:
            click.echo(printable(line), err=True)


def _write_row(values: Sequence[object]) -> None:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_cell, values))
    write(line.getvalue().encode())


def _cell(value: object) -> object:
    """A spreadsheet would run text that opens like a formula."""
    if value is None or isinstance(value, int | float):
        return value
    text = printable(value)
    return f"'{text}" if text.startswith(_FORMULA_OPENINGS) else text
