"""Labelled texts, from JSON Lines files."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from ghostlight.errors import InputError
from ghostlight.readers.document import Block, Document, Kind

Label = Literal["human", "llm", "polished", "mixed"]


class Row(msgspec.Struct):
    text: str
    label: Label
    id: str | int = ""
    source: str = ""
    """The file's name, unless stated."""
    group: str | int = ""
    """Shared by texts of one prompt, document or author. A group never spans two parts of a split."""
    site: str = ""
    """As owner/name. Where it is given, the owner is the source: one person's sites share a style."""
    evaluate_only: bool = False
    style: str | None = None
    generator: str | None = None
    domain: str | None = None
    attack: str | None = None
    writer: str | None = None
    overlap: float | None = None
    """For a polished text, the share of its word trigrams that the human original has."""

    @property
    def kind(self) -> Kind:
        return "mail" if self.domain == "email" else "page"

    def document(self) -> Document:
        return Document([Block("text", self.text)], self.kind)


Shape = TypeVar("Shape", bound=Row)


def read_corpus(inputs: Iterable[Path]) -> list[Row]:
    """Each input is a `.jsonl` or `.jsonl.gz` file, or a folder of them."""
    rows: list[Row] = []
    for path in inputs:
        files = sorted([*path.glob("*.jsonl"), *path.glob("*.jsonl.gz")]) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path}: no .jsonl or .jsonl.gz files in this folder")
        rows += [row for file in files for row in read_rows(file, Row)]
    return rows


def read_rows(path: Path, shape: type[Shape]) -> Iterator[Shape]:
    decoder = msgspec.json.Decoder(shape)
    source = path.name.removesuffix(".gz").removesuffix(".jsonl")
    number = 0
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    row = decoder.decode(line)
                    row.source = row.site.partition("/")[0] or row.source or source
                    row.id = row.id or f"{source}-{number}"
                    row.group = row.group or f"{row.source}:{row.id}"
                    yield row
    except msgspec.MsgspecError as error:
        raise InputError(f"{path}, line {number}: {error}") from error
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
