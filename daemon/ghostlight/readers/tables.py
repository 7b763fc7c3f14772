"""CSV and TSV: one document a row."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.decoding import decode_text
from ghostlight.readers.document import Block, Document
from ghostlight.readers.item import Item, ReadOptions, failure
from ghostlight.readers.source import Source

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"
_SAMPLE_ROWS = 200
# A cell with this many words is text, and no column's name.
_PROSE_WORDS = 12
_LINE = re.compile(r"[^\r\n]+(?:\r\n|[\r\n])?|\r\n|[\r\n]")
_EXCEL_HINT = re.compile(r"sep=(.)[\r\n]")


class _Row(NamedTuple):
    number: int
    """As a spreadsheet numbers it."""
    line: int
    share_read: float
    cells: list[str] | None
    """None if its quotes do not pair up."""


def read_table(source: Source, options: ReadOptions) -> Iterator[Item]:
    text = decode_text(source.read_whole(limits.MAX_RICH_FILE_BYTES), options.encoding)
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RICH_FILE_BYTES))
    separator = _separator(text)
    sample = [row for row in islice(_rows(text, separator), _SAMPLE_ROWS) if row.cells]
    if not sample:
        raise InputError("it has no row that can be read")
    width = _usual_width(sample)
    header = _header(sample, width)
    names = [name.strip() for name in header.cells or []] if header else [""] * width
    first = header.number + 1 if header else 1
    body = [row.cells for row in sample if row.cells and row.number >= first]
    if not body:
        raise InputError("it has no rows below its header")
    column = _named_column(names, options.column) if options.column else _prose_column(names, body)
    id_column = next((place for place, name in enumerate(names) if name.casefold() == "id"), None)
    for row in _rows(text, separator):
        # Joined exports repeat their header.
        if row.number >= first and not (header and row.cells == header.cells):
            name = f"{source.name}:{row.number}"
            try:
                cells = _cells(row, len(names))
                own_id = cells[id_column].strip() if id_column is not None else None
                item = Item(own_id or name, Document([Block("0", cells[column])], options.kind))
            except InputError as error:
                item = failure(name, error)
            yield replace(item, number=row.number, line=row.line, locate_by="row", share_read=row.share_read)


def _rows(text: str, separator: str) -> Iterator[_Row]:
    """Without the blank ones."""
    end = 0

    def lines() -> Iterator[str]:
        nonlocal end
        for found in _LINE.finditer(text):
            end = found.end()
            yield found[0]

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    while end < len(text):
        number, line, start = number + 1, reader.line_num + 1, end
        try:
            cells: list[str] | None = next(reader)
        except csv.Error:
            # Tabs and lone columns need no quoting, so a cell there may simply begin with a quotation.
            is_plain = separator in ("\t", _NO_SEPARATOR) and reader.line_num == line
            cells = text[start:end].rstrip("\r\n").split(separator) if is_plain else None
        if cells is None or any(cell.strip() for cell in cells):
            yield _Row(number, line, end / len(text), cells)


def _separator(text: str) -> str:
    """The one that gives the most rows of one width. csv.Sniffer is misled by the commas and quotes of prose."""
    if hint := _EXCEL_HINT.match(text):
        return hint[1]

    def agreement(separator: str) -> float:
        rows = list(islice(_rows(text[: limits.MEGABYTE], separator), _SAMPLE_ROWS))
        width = _usual_width(rows)
        return sum(len(row.cells or []) == width for row in rows) / len(rows) if width > 1 else 0

    best = max(_SEPARATORS, key=agreement)
    return best if agreement(best) > 0.5 else _NO_SEPARATOR


def _usual_width(rows: list[_Row]) -> int:
    widths = Counter(len(row.cells) for row in rows if row.cells)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _header(sample: list[_Row], width: int) -> _Row | None:
    """The fullest row above the text. A title may stand over it, in the first column."""
    filled: dict[int, int] = {}
    for place, row in enumerate(sample[:10]):
        cells = [cell.strip() for cell in row.cells or []]
        # A form's export has whole questions for names.
        is_text = [len(cell.split()) >= _PROSE_WORDS and (place or not cell.endswith("?")) for cell in cells]
        if any(is_text[1:]) or (is_text[0] and (width == 1 or any(cells[1:]))):
            break
        filled[place] = sum(map(bool, cells[1:width]))
    return sample[max(filled, key=filled.__getitem__)] if filled else None


def _named_column(names: list[str], wanted: str) -> int:
    folded = [name.casefold() for name in names]
    if wanted.casefold() in folded:
        return folded.index(wanted.casefold())
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise InputError(f"it has no column {wanted!r}: it has {', '.join(_label(names, n) for n in range(len(names)))}")


def _prose_column(names: list[str], body: list[list[str]]) -> int:
    words = [sum(len(row[place].split()) for row in body if place < len(row)) for place in range(len(names))]
    rivals = [place for place, count in enumerate(words) if count >= max(max(words) / 2, _PROSE_WORDS * len(body))]
    if len(rivals) > 1:
        labels = " and ".join(_label(names, place) for place in rivals)
        raise InputError(f"columns {labels} each hold text: choose one with --column")
    return words.index(max(words))


def _label(names: list[str], place: int) -> str:
    return repr(names[place][:40]) if names[place] else str(place + 1)


def _cells(row: _Row, width: int) -> list[str]:
    if row.cells is None:
        raise InputError("cut short or damaged: its quotes do not pair up")
    if any(cell.strip() for cell in row.cells[width:]):
        raise InputError(f"it has {len(row.cells)} cells, not {width}: text that holds the separator needs quotes")
    return row.cells + [""] * (width - len(row.cells))
