"""A document as the passages that are judged, or declined, one by one."""

import bisect
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from msgspec import Struct, field, structs

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.passages.normalise import normalise
from ghostlight.passages.paragraphs import cut_windows, find_paragraphs
from ghostlight.passages.screening import screen_paragraph, screen_passage
from ghostlight.readers import markdown
from ghostlight.readers.document import Block, Document, Kind, Omission, Range, Reason, count_lines
from ghostlight.readers.markdown import Part, Rendering

FRAGMENT_WORDS = 9

_ENDS_SENTENCE = re.compile(r"[.!?:;][\W_]{0,6}$")
_SHOWN = re.compile(rf"[^\s{markdown.HIDDEN}](?:[^{markdown.HIDDEN}]*[^\s{markdown.HIDDEN}])?")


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


class _Paragraph(NamedTuple):
    ranges: list[Range]
    text: str
    words: int
    reason: Reason | None
    is_code: bool
    voice: str
    is_quoted: bool


def split_passages(
    document: Document, selection: Sequence[Range] | None = None, rules: PassageRules = DEFAULT_RULES
) -> list[Passage]:
    return cut_document(document, selection, rules).passages


def cut_document(document: Document, selection: Sequence[Range] | None, rules: PassageRules) -> Cut:
    """The passages of the document, or of a selection in it, in reading order. None of them spans two voices."""
    blocks = {block.id: block for block in document.blocks}
    if len(blocks) < len(document.blocks):
        raise InputError("two blocks of the document have the same id")
    if sum(count_lines(block.text) for block in document.blocks) > limits.MAX_DOCUMENT_LINES:
        raise InputError(f"too large: it has more than {limits.MAX_DOCUMENT_LINES:,} lines")
    renderings = {block.id: markdown.render(block.text) for block in document.blocks if block.hint == "markdown"}
    left_out: Counter[Omission] = Counter()
    if selection is None:
        ranges = _judged_ranges(document, left_out)
        left_out["hidden"] += sum(rendering.hidden_words for rendering in renderings.values())
        kind = document.kind
    else:
        # A selection can run over several writers whom no markup tells apart: whatever can stand alone does.
        ranges, kind, rules = selection, "page", structs.replace(rules, unjoined_words=rules.standalone_words)
    paragraphs = list(itertools.islice(_paragraphs(blocks, renderings, ranges), limits.MAX_PARAGRAPHS + 1))
    if len(paragraphs) > limits.MAX_PARAGRAPHS:
        raise InputError(f"too large: it has more than {limits.MAX_PARAGRAPHS:,} paragraphs")
    turns = itertools.groupby(paragraphs, lambda paragraph: (paragraph.voice, paragraph.is_quoted))
    groups = [group for _, turn in turns for group in _group(list(turn), kind, rules)]
    passages = _declining_short_voices([_join(group, rules) for group in groups], rules)
    # Headings and code that a passage was joined across belong to no passage.
    causes = {id(part): passage.reason for group, passage in zip(groups, passages, strict=True) for part in group}
    for paragraph in paragraphs:
        if cause := causes.get(id(paragraph), paragraph.reason):
            left_out["code" if paragraph.is_code else cause] += paragraph.words
    return Cut(passages, dict(+left_out))


def _judged_ranges(document: Document, left_out: Counter[Omission]) -> Sequence[Range]:
    left_out.update(document.left_out)
    if document.kind == "page":
        return [Range(block.id, 0, len(block.text)) for block in document.blocks]
    from ghostlight.readers.mail.own_words import own_words

    ranges, others = own_words(document.blocks)
    left_out.update(others)
    return ranges


def _paragraphs(
    blocks: dict[str, Block], renderings: dict[str, Rendering], ranges: Sequence[Range]
) -> Iterator[_Paragraph]:
    for chosen in ranges:
        block = blocks.get(chosen.block)
        if block is None or not 0 <= chosen.start <= chosen.end <= len(block.text):
            raise InputError("the selection lies outside the document's blocks")
        if block.id not in renderings:
            yield from _windows(block, block.text, Part(chosen.start, chosen.end, block.hint, ""))
            continue
        text, parts, _ = renderings[block.id]
        first = bisect.bisect_right(parts, chosen.start, key=lambda part: part.end)
        for part in parts[first : bisect.bisect_left(parts, chosen.end, key=lambda part: part.start)]:
            within = part._replace(start=max(part.start, chosen.start), end=min(part.end, chosen.end))
            yield from _windows(block, text, within)


def _windows(block: Block, source: str, part: Part) -> Iterator[_Paragraph]:
    is_code, is_markdown = part.hint == "code", block.hint == "markdown"
    for span in find_paragraphs(source, part.start, part.end, short_lines_end=not is_markdown):
        for start, end in [span] if is_code else cut_windows(source, *span):
            if text := normalise(source[start:end]):
                words = text.count(" ") + text.count("—") + 1
                reason = "not_prose" if is_code else screen_paragraph(text)
                is_fragment = words < FRAGMENT_WORDS and not _ENDS_SENTENCE.search(text[-7:])
                if not reason and (is_fragment or part.hint == "heading"):
                    reason = "too_short"
                spans = [shown.span() for shown in _SHOWN.finditer(source, start, end)] if is_markdown else []
                ranges = [Range(block.id, *shown) for shown in spans or [(start, end)]]
                is_quoted = block.hint == "quote" or source[start] == ">"
                yield _Paragraph(ranges, text, words, reason, is_code, block.voice + part.voice, is_quoted)


def _group(paragraphs: list[_Paragraph], kind: Kind, rules: PassageRules) -> list[list[_Paragraph]]:
    """Prose is joined across headings and code between its short paragraphs. Those are then left out."""
    prose = [place for place, paragraph in enumerate(paragraphs) if not paragraph.reason]
    groups: list[list[int]] = []
    # A mail's own words are one writer's, so no part of them need stand apart.
    for is_short, run in itertools.groupby(
        prose, lambda place: kind == "mail" or paragraphs[place].words < rules.unjoined_words
    ):
        groups += _join_run(paragraphs, list(run), rules.joined_words[kind] if is_short else 0, rules)

    def declined(first: int, end: int) -> list[list[_Paragraph]]:
        return [list(run) for _, run in itertools.groupby(paragraphs[first:end], lambda paragraph: paragraph.reason)]

    result: list[list[_Paragraph]] = []
    covered = 0
    for group in groups:
        result += [*declined(covered, group[0]), [paragraphs[place] for place in group]]
        covered = group[-1] + 1
    return result + declined(covered, len(paragraphs))


def _join_run(paragraphs: list[_Paragraph], run: list[int], joined_words: int, rules: PassageRules) -> list[list[int]]:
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


def _join(group: list[_Paragraph], rules: PassageRules) -> Passage:
    text = " ".join(paragraph.text for paragraph in group)
    words = sum(paragraph.words for paragraph in group)
    reason = group[0].reason
    if reason == "too_short" and words >= rules.unjoined_words:
        reason = "not_prose"
    elif not reason and words < rules.supporting_words:
        reason = "too_short"
    elif not reason:
        reason = (screen_paragraph(text) if len(group) > 1 else None) or screen_passage(text)
    return Passage([part for paragraph in group for part in paragraph.ranges], text, words, reason, group[0].voice)


def _declining_short_voices(passages: list[Passage], rules: PassageRules) -> list[Passage]:
    """A short passage is scored only where its voice has a longer one to lend it evidence."""
    long_enough = {each.voice for each in passages if each.words >= rules.standalone_words and not each.reason}
    return [
        passage if passage.reason or passage.voice in long_enough else replace(passage, reason="too_short")
        for passage in passages
    ]
