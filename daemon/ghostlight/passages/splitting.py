"""A document as the passages that are judged, or declined, one by one."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from msgspec import Struct, field

from ghostlight.errors import InputError
from ghostlight.passages.normalise import normalise
from ghostlight.passages.paragraphs import cut_windows, find_paragraphs
from ghostlight.passages.screening import screen_paragraph, screen_passage
from ghostlight.readers.document import Block, Document, Kind, Omission, Range, Reason

FRAGMENT_WORDS = 9

_ENDS_SENTENCE = re.compile(r"[.!?:;][\W_]{0,6}$")


class PassageRules(Struct, frozen=True):
    """The lengths that a pack was calibrated with. The defaults are those of format 1."""

    standalone_words: int = 40
    """The least that is judged alone."""
    unjoined_words: int = 40
    """A paragraph of a page that has this many is never joined to its neighbours."""
    joined_words: dict[Kind, int] = field(default_factory=lambda: {"page": 50, "mail": 80})
    """Short neighbours are joined until they reach this."""
    supporting_words: int = 12
    """The least that is scored at all: beside other passages, and marked only inside a suspect run."""


DEFAULT_RULES = PassageRules()


@dataclass(frozen=True)
class Passage:
    ranges: list[Range]
    text: str
    """Normalised, with a space between paragraphs."""
    words: int
    reason: Reason | None = None
    voice: str = ""


@dataclass(frozen=True)
class Cut:
    passages: list[Passage]
    left_out: dict[Omission, int]
    """Every word that is not judged, by cause."""


def cut_document(document: Document, selection: Sequence[Range] | None, rules: PassageRules) -> Cut:
    passages = split_passages(document, selection, rules)
    left_out = Counter(document.left_out if selection is None else {})
    for passage in passages:
        if passage.reason:
            left_out[passage.reason] += passage.words
    return Cut(passages, dict(left_out))


def split_passages(
    document: Document, selection: Sequence[Range] | None = None, rules: PassageRules = DEFAULT_RULES
) -> list[Passage]:
    """The passages of the document, or of a selection in it, in reading order."""
    blocks = {block.id: block for block in document.blocks}
    if len(blocks) < len(document.blocks):
        raise InputError("two blocks of the document have the same id")
    ranges = _judged_ranges(document) if selection is None else selection
    paragraphs = list(_paragraphs(blocks, ranges))
    # In a mail or a selection the text is one writer's, so no part of it need stand apart.
    one_writer = document.kind == "mail" or selection is not None
    groups = _group(paragraphs, rules.joined_words["mail" if one_writer else "page"], one_writer, rules)
    passages = [_join(group, rules) for group in groups]
    if not any(passage.words >= rules.standalone_words and not passage.reason for passage in passages):
        return [replace(passage, reason=passage.reason or "too_short") for passage in passages]
    return passages


def _judged_ranges(document: Document) -> list[Range]:
    if document.kind == "mail":
        from ghostlight.readers.mail.own_words import own_words

        return own_words(document.blocks)
    return [Range(block.id, 0, len(block.text)) for block in document.blocks]


def _paragraphs(blocks: dict[str, Block], ranges: Sequence[Range]) -> Iterator[Passage]:
    for part in ranges:
        block = blocks.get(part.block)
        if block is None or not 0 <= part.start <= part.end <= len(block.text):
            raise InputError("the selection lies outside the document's blocks")
        for span, fenced in find_paragraphs(block.text, part.start, part.end):
            is_code = fenced or block.hint == "code"
            for start, end in [span] if is_code else cut_windows(block.text, *span):
                if text := normalise(block.text[start:end]):
                    words = text.count(" ") + text.count("—") + 1
                    reason = "not_prose" if is_code else screen_paragraph(text)
                    is_fragment = words < FRAGMENT_WORDS and not _ENDS_SENTENCE.search(text)
                    if not reason and (is_fragment or block.hint == "heading"):
                        reason = "too_short"
                    yield Passage([Range(block.id, start, end)], text, words, reason, block.voice)


def _group(paragraphs: list[Passage], joined_words: int, absorb: bool, rules: PassageRules) -> list[list[Passage]]:
    """Prose is joined across headings and code between its short paragraphs. Those are then left out."""
    prose = [place for place, paragraph in enumerate(paragraphs) if not paragraph.reason]
    groups: list[list[int]] = []
    for is_short, run in itertools.groupby(
        prose, lambda place: absorb or paragraphs[place].words < rules.unjoined_words
    ):
        groups += _join_run(paragraphs, list(run), joined_words if is_short else 0, rules)

    def declined(first: int, end: int) -> list[list[Passage]]:
        return [list(run) for _, run in itertools.groupby(paragraphs[first:end], lambda paragraph: paragraph.reason)]

    result: list[list[Passage]] = []
    covered = 0
    for group in groups:
        result += [*declined(covered, group[0]), [paragraphs[place] for place in group]]
        covered = group[-1] + 1
    return result + declined(covered, len(paragraphs))


def _join_run(paragraphs: list[Passage], run: list[int], joined_words: int, rules: PassageRules) -> list[list[int]]:
    groups: list[list[int]] = []
    words = joined_words
    for place in run:
        if words >= joined_words:
            groups.append([])
            words = 0
        groups[-1].append(place)
        words += paragraphs[place].words
    if len(groups) > 1 and words < rules.unjoined_words:
        groups[-2:] = [groups[-2] + groups[-1]]
    return groups


def _join(group: list[Passage], rules: PassageRules) -> Passage:
    text = " ".join(paragraph.text for paragraph in group)
    words = sum(paragraph.words for paragraph in group)
    reason = group[0].reason
    if reason == "too_short" and words >= rules.unjoined_words:
        reason = "not_prose"
    elif not reason and words < rules.supporting_words:
        reason = "too_short"
    elif not reason:
        reason = (screen_paragraph(text) if len(group) > 1 else None) or screen_passage(text)
    return Passage([paragraph.ranges[0] for paragraph in group], text, words, reason, group[0].voice)
