"""Reports for programs and spreadsheets."""

import csv
import io
import json
from collections.abc import Sequence

from msgspec.structs import asdict

from ghostlight.cli.reports import write
from ghostlight.cli.terminal import printable
from ghostlight.readers.extracted import ExtractedText
from ghostlight.readers.inputs import Item
from ghostlight.results import PassageResult, strongest

_CSV_COLUMNS = ("id", "sender", "subject", "date", "verdict", "marked", "checked", "score", "human_rate", "error")
_FORMULA_OPENINGS = tuple("=+-@＝＋－＠")


class JsonReport:
    def add(self, item: Item, results: Sequence[PassageResult]) -> None:
        extracted = ExtractedText(item.document)
        passages = [
            {
                "start": start,
                "end": end,
                "text": extracted.text[start:end],
                "verdict": result.verdict,
                "reason": result.reason,
                "score": result.score,
                "human_rate": result.human_rate,
                "scores": asdict(result.scores) if result.scores else None,
                "marked": result.marked,
                "by_context": result.by_context,
                "index": result.index,
            }
            for result in results
            for start, end in extracted.spans(result.ranges)
        ]
        # Escaped to ASCII, the line is safe in any terminal and any locale.
        write(json.dumps({**_summary(item, results), "passages": passages}) + "\n")

    def finish(self) -> None:
        pass


class CsvReport:
    def __init__(self) -> None:
        _write_row(_CSV_COLUMNS)

    def add(self, item: Item, results: Sequence[PassageResult]) -> None:
        checked = [result for result in results if result.score is not None]
        row = _summary(item, results) | {"marked": sum(result.marked for result in results), "checked": len(checked)}
        if checked:
            top = max(checked, key=lambda result: result.score or 0)
            row |= {"score": top.score, "human_rate": top.human_rate}
        _write_row([row.get(column) for column in _CSV_COLUMNS])

    def finish(self) -> None:
        pass


def _summary(item: Item, results: Sequence[PassageResult]) -> dict[str, object]:
    summary = {"id": item.id, "verdict": strongest(result.verdict for result in results)}
    return summary | asdict(item.headers) | {"error": item.problem} if item.headers else summary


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
