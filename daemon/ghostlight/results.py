"""What a check is asked, and what it answers. Light to import: no numpy."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct

from ghostlight.readers.document import Omission, Range, Reason

Verdict = Literal["not_checked", "no_sign", "possibly_ai", "likely_ai"]
Sensitivity = Literal["cautious", "standard", "sensitive"]
Priority = Literal["interactive", "visible", "background"]
"""An interactive check takes every core while the others wait. A background one runs at low priority."""


class Options(Struct, frozen=True):
    scan: bool = False
    """Leave out the three methods' scores. The verdicts are those of a full check."""
    sensitivity: Sensitivity = "standard"
    selection: list[Range] | None = None
    """Answer for this text alone, with `words`. The rest of the document is its context."""


class Scores(Struct, frozen=True):
    spot: float
    repreguard: float
    ied: float
    iegd: float


class Word(Struct, frozen=True):
    text: str
    rank: int
    """Place of its least expected token among the surrogate's guesses; 0 is the first guess."""


class Sentence(Struct, frozen=True):
    block: str
    start: int
    end: int
    evidence: float
    """Log odds from its own n-grams and tokens. Above 0 it leans generated, and above 3 strongly so."""


class Wording(Struct, frozen=True):
    title: str
    explanation: str


class PassageResult(Struct, frozen=True):
    index: int
    ranges: list[Range]
    verdict: Verdict
    marked: bool = False
    """Whether to highlight it at the sensitivity asked for."""
    by_context: bool = False
    """Whether the surrounding passages decided the verdict."""
    reason: Reason | None = None
    score: float | None = None
    human_rate: float | None = None
    scores: Scores | None = None
    words: list[Word] | None = None
    voice: str = ""
    word_count: int = 0
    sentences: list[Sentence] | None = None
    """In a full check with a trained judge."""
    wording: Wording | None = None


class DocumentResult(Struct, frozen=True):
    passages: list[PassageResult]
    left_out: dict[Omission, int]
    """The words that were not judged, by cause."""
    fewest_words: int
    """The shortest text that the pack judges alone."""

    @property
    def verdict(self) -> Verdict:
        return strongest(passage.verdict for passage in self.passages)

    @property
    def share(self) -> float:
        """The part of the judged words that is marked."""
        judged = sum(passage.word_count for passage in self.passages if not passage.reason)
        return round(sum(passage.word_count for passage in self.passages if passage.marked) / max(judged, 1), 4)


class MethodRange(Struct, frozen=True):
    """The 10th, 50th and 90th percentile of one method's score, and the cut that its paper prescribes."""

    human: tuple[float, float, float]
    generated: tuple[float, float, float]
    threshold: float


def strongest(verdicts: Iterable[Verdict]) -> Verdict:
    """A document's verdict, from those of its passages."""
    return max(verdicts, key=get_args(Verdict).index, default="not_checked")
