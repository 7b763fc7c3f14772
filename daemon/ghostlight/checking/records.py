"""A document's result as programs get it. `ghostlight check --json` prints these fields."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import asdict

from ghostlight import __version__
from ghostlight.checking.locators import Locator
from ghostlight.checking.summary import document_wording
from ghostlight.readers.document import Omission, Reason
from ghostlight.readers.extracted import ExtractedText
from ghostlight.readers.item import Item
from ghostlight.results import DocumentResult, Scores, Sensitivity, Verdict, Wording


class CheckedSentence(Struct, frozen=True):
    start: int
    end: int
    evidence: float
    """Above 0 it leans generated, and above 3 strongly so."""


class CheckedPassage(Struct, frozen=True):
    """One unbroken stretch of a passage. Offsets are code points in the document's extracted text."""

    start: int
    end: int
    text: str
    verdict: Verdict
    reason: Reason | None
    score: float | None
    human_rate: float | None
    scores: Scores | None
    marked: bool
    by_context: bool
    index: int
    """Stretches that were judged together share it."""
    locator: str
    line: int | None
    page: int | None
    voice: str
    wording: Wording | None
    sentences: list[CheckedSentence] | None


class CheckedDocument(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: object
    verdict: Verdict
    share: float
    """The part of the judged words that is marked."""
    marked: int
    checked: int
    """How many passages were judged."""
    wording: Wording
    left_out: dict[Omission, int]
    """The words that were not judged, by cause."""
    not_read: list[str]
    """Whole parts that were passed over, such as attachments."""
    error: str | None
    """Why it has no text to check."""
    sender: str | None = None
    subject: str | None = None
    date: str | None = None
    message_id: str | None = None
    version: str
    pack: str
    sensitivity: Sensitivity
    passages: list[CheckedPassage]


def record(item: Item, result: DocumentResult, pack: str, sensitivity: Sensitivity) -> CheckedDocument:
    return CheckedDocument(
        id=item.id,
        verdict=result.verdict,
        share=result.share,
        marked=sum(passage.marked for passage in result.passages),
        checked=sum(not passage.reason for passage in result.passages),
        wording=document_wording(item, result),
        left_out=result.left_out,
        not_read=item.not_read,
        error=item.problem,
        **(asdict(item.headers) if item.headers else {}),
        version=__version__,
        pack=pack,
        sensitivity=sensitivity,
        passages=list(_passages(item, result)),
    )


def _passages(item: Item, result: DocumentResult) -> Iterator[CheckedPassage]:
    extracted = ExtractedText(item.document)
    locator = Locator(item, extracted)
    for passage in result.passages:
        sentences = [
            CheckedSentence(
                extracted.offset(each.block, each.start), extracted.offset(each.block, each.end), each.evidence
            )
            for each in passage.sentences or []
        ]
        for start, end in extracted.spans(passage.ranges):
            yield CheckedPassage(
                start=start,
                end=end,
                text=extracted.text[start:end],
                verdict=passage.verdict,
                reason=passage.reason,
                score=passage.score,
                human_rate=passage.human_rate,
                scores=passage.scores,
                marked=passage.marked,
                by_context=passage.by_context,
                index=passage.index,
                locator=locator.words(start),
                line=locator.line(start),
                page=locator.page(start),
                voice=passage.voice,
                wording=passage.wording,
                sentences=[each for each in sentences if start <= each.start < end] if sentences else None,
            )
