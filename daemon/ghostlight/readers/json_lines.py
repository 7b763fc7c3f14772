"""JSON Lines: one document a line, read as it is needed."""

import io
import json
import math
import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.decoding import decode_text, whole_characters
from ghostlight.readers.document import Block, Document, Kind
from ghostlight.readers.item import Item, ReadOptions, failure
from ghostlight.readers.source import Source

_ARRAY = re.compile(r"\s*\[\s*(?:\{|$)")


def read_json_lines(source: Source, options: ReadOptions) -> Iterator[Item]:
    if _ARRAY.match(source.head_text):
        raise InputError("a JSON array, not JSON Lines: put each object on a line of its own, as `jq -c '.[]'` does")
    for number, line in enumerate(_lines(source), 1):
        name = f"{source.name}:{number}"
        try:
            if len(line) > limits.MAX_FILE_BYTES:
                raise InputError(f"too large: the limit is {limits.MAX_FILE_BYTES // limits.MEGABYTE} MB a line")
            if not (text := decode_text(line, options.encoding).strip()):
                continue
            item = _row(text, name, options.kind)
        except InputError as error:
            item = failure(name, error)
        yield replace(item, number=number, line=number, locate_by="row", share_read=source.share_read)


def _lines(source: Source) -> Iterator[bytes]:
    """A line past the limit is cut just after it."""
    # Latin-1 hands every byte through. Only UTF-16 has to be decoded before its line ends can be found.
    is_wide = source.head_encoding.name != "utf-8"
    stream = io.TextIOWrapper(source.as_stream(), "utf-16" if is_wide else "latin-1", "replace", newline="")
    read_line = partial(stream.readline, limits.MAX_FILE_BYTES + 1)
    for line in iter(read_line, ""):
        yield line.encode("utf-8" if is_wide else "latin-1")
        while line and not line.endswith(("\n", "\r")):
            line = read_line()


def _row(line: str, default_id: str, default_kind: Kind) -> Item:
    try:
        row = json.loads(line, parse_constant=lambda _: None, parse_float=_finite)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}") from error
    except (RecursionError, ValueError) as error:
        raise InputError("its JSON is nested too deep, or holds too long a number") from error
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise InputError('a row must be an object with a string "text"')
    # Other programs' rows have a "kind" of their own, which is no fault.
    kind = row["kind"] if row.get("kind") in ("page", "mail") else default_kind
    # Text that was cut in JavaScript can end in half an emoji.
    return Item(row.get("id", default_id), Document([Block("0", whole_characters(row["text"]))], kind))


def _finite(number: str) -> float | str:
    """An id is echoed, and JSON has no infinity."""
    return float(number) if math.isfinite(float(number)) else number
