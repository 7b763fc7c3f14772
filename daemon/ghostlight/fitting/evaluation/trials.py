"""The documents that an evaluation checks, made from the test sources."""

import itertools
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ghostlight.fitting.corpus import Row
from ghostlight.fitting.examples import ABOUT_AI
from ghostlight.passages.splitting import split_passages
from ghostlight.readers.document import Block, Document

Item = TypeVar("Item")

LONE_WORDS = range(50, 171)
LONG_PAGE_WORDS = 800

_TWO_SENTENCES = re.compile(r"[^.!?]{50,}[.!?] [A-Z][^.!?]{50,}[.!?](?= [A-Z]|$)")


@dataclass(frozen=True)
class Lone:
    """A passage checked as one paragraph, with nothing around it."""

    row: Row
    text: str
    words: int

    @property
    def generated(self) -> bool:
        return self.row.label != "human"

    def document(self) -> Document:
        return Document([Block("text", self.text)])


@dataclass(frozen=True)
class Spliced:
    """Two sentences of one label, then two of the other."""

    text: str
    generated: range


def is_plain(row: Row) -> bool:
    """Polished, disguised and styled texts are reported apart."""
    return row.label in ("human", "llm") and not (row.attack or row.style)


def genres_of(row: Row) -> list[str]:
    genres = [row.domain or "no stated genre", *(["non-native writers"] if row.writer == "non-native" else [])]
    return genres + (["writing about AI"] if len(ABOUT_AI.findall(row.text)) >= 2 else [])


def sample_rows(rows: Sequence[Row], most_human: int = 500, most_generated: int = 70) -> list[Row]:
    """At most so many of each source, label and attack, so that no source decides the result."""
    cells: dict[tuple[str, str, str | None], list[Row]] = {}
    for row in rows:
        if row.label != "mixed":
            cells.setdefault((row.source, row.label, row.attack), []).append(row)
    return [
        row
        for (_, label, _), cell in cells.items()
        for row in shuffled(cell)[: most_human if label == "human" else most_generated]
    ]


def shuffled(items: Sequence[Item]) -> list[Item]:
    return random.Random(0).sample(items, len(items))


def lone_passages(rows: Sequence[Row]) -> list[Lone]:
    return [
        Lone(row, passage.text, passage.words)
        for row in rows
        for passage in split_passages(row.document())
        if passage.words in LONE_WORDS
    ]


def balanced_sample(lone: Sequence[Lone], each: int) -> list[Lone]:
    """For scorers that are too slow for every passage."""
    plain = shuffled([one for one in lone if is_plain(one.row)])
    return [one for side in (False, True) for one in [one for one in plain if one.generated == side][:each]]


def spliced_passages(lone: Sequence[Lone], count: int) -> list[Spliced]:
    """Of one genre where it has both labels. The generated half comes first in every other one."""
    openings: dict[tuple[bool, str | None], list[str]] = {}
    for one in shuffled([one for one in lone if is_plain(one.row)]):
        if opening := _TWO_SENTENCES.match(one.text):
            for genre in (one.row.domain, "any"):
                openings.setdefault((one.generated, genre), []).append(opening[0])
    genres = [genre for is_generated, genre in openings if is_generated and genre != "any"]
    spliced: list[Spliced] = []
    for genre in itertools.islice(itertools.cycle(genres), count):
        people = openings.get((False, genre)) or openings.get((False, "any"))
        if people and openings[True, genre]:
            human, generated = people.pop(), openings[True, genre].pop()
            before = f"{human} " if len(spliced) % 2 else ""
            text = before + generated + ("" if before else f" {human}")
            spliced.append(Spliced(text, range(len(before), len(before) + len(generated))))
    return spliced


def long_pages(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """The corpus holds excerpts. A long page is strung from one source, with a group's texts together."""
    ordered = sorted(rows, key=lambda row: (row.source, str(row.group)))
    for _, source in itertools.groupby(ordered, lambda row: row.source):
        page: list[Row] = []
        for row in source:
            page.append(row)
            if sum(len(part.text.split()) for part in page) >= LONG_PAGE_WORDS:
                yield page
                page = []


def page_of(rows: Sequence[Row], inserted: Sequence[str] = ()) -> Document:
    """The inserted paragraphs go in the middle, as blocks whose id starts with "inserted"."""
    paragraphs = (paragraph for row in rows for paragraph in row.text.split("\n\n"))
    blocks = [Block(str(number), paragraph) for number, paragraph in enumerate(paragraphs)]
    middle = len(blocks) // 2
    blocks[middle:middle] = [Block(f"inserted {number}", text) for number, text in enumerate(inserted)]
    return Document(blocks)


def paragraph_pairs(rows: Sequence[Row]) -> Iterator[list[str]]:
    """From each text that has them, two neighbouring paragraphs of a lone passage's length."""
    for row in shuffled(rows):
        for pair in itertools.pairwise(split_passages(row.document())):
            if all(len(passage.ranges) == 1 and passage.words in LONE_WORDS for passage in pair):
                yield [passage.text for passage in pair]
                break
