"""The cascade over one document: which passages go through the surrogate, and in what order."""

from collections import deque
from collections.abc import Collection

import numpy as np
from msgspec.structs import replace

from ghostlight.packs import context
from ghostlight.packs.calibration import POSSIBLY_RATE
from ghostlight.packs.context import Flags
from ghostlight.packs.scorer import Scorer
from ghostlight.passages.splitting import DEFAULT_RULES, Cut
from ghostlight.pipeline.check import Depth, Need
from ghostlight.pipeline.findings import Finding
from ghostlight.readers.document import Kind
from ghostlight.results import DocumentResult, PassageResult, Sensitivity, Verdict
from ghostlight.wording import describe

REVIEWS_A_DOCUMENT = 200
"""Marks are worked out again at most about this often, so that time stays linear in a book's length."""


class DocumentCheck:
    """A scan reads what the first stage does not clear, and the neighbours of what then proves suspect.

    A `place` counts the passages that can be judged. An `index` counts them all.
    """

    def __init__(self, cut: Cut, kind: Kind, depth: Depth, sensitivity: Sensitivity, scorer: Scorer) -> None:
        passages, self._left_out = cut.passages, cut.left_out
        self._passages, self._kind, self._depth = passages, kind, depth
        self._sensitivity, self._scorer = sensitivity, scorer
        self._indexes = [index for index, passage in enumerate(passages) if not passage.reason]
        self.judged = [passages[index] for index in self._indexes]
        count = len(self.judged)
        self._first_stage: dict[int, float] = {}
        self._findings: dict[int, Finding] = {}
        self._scores = np.full(count, np.nan)
        self._stands_alone = np.array(
            [passage.words >= DEFAULT_RULES.standalone_words for passage in self.judged], bool
        )
        self._queue: deque[int] = deque()
        self._waiting: set[int] = set()
        self._taken: set[int] = set()
        self._visible: set[int] = set()
        self._reachable = range(count)
        self._unreported: set[int] = set()
        self._reported_marks = np.zeros((2, count), bool)
        self._declined_reported = False
        self._review_due = True

    def start(self, reachable: range | None = None, forced: Collection[int] = ()) -> None:
        """Run the first stage, on the whole document unless only a part of it matters."""
        self._reachable = reachable or self._reachable
        gate = self._scorer.calibration.gates[self._kind] if self._depth == "score" else -np.inf
        for place in self._reachable:
            self._first_stage[place] = self._scorer.first_stage(self.judged[place].text)
            if self._first_stage[place] >= gate or place in forced:
                self._want(place)
            else:
                self._unreported.add(place)
        if forced:
            centre = min(forced)
            self._queue = deque(sorted(self._queue, key=lambda place: abs(place - centre)))

    @property
    def total(self) -> int:
        return len(self._passages)

    @property
    def remaining(self) -> int:
        return len(self._waiting) + len(self._taken)

    @property
    def done(self) -> bool:
        return not self.remaining

    @property
    def visible_pending(self) -> bool:
        return not (self._visible.isdisjoint(self._waiting) and self._visible.isdisjoint(self._taken))

    def show(self, block_ids: Collection[str]) -> None:
        shown = set(block_ids)
        self._visible = {
            place for place, passage in enumerate(self.judged) if any(part.block in shown for part in passage.ranges)
        }

    def take_need(self) -> Need | None:
        if not self._waiting:
            return None
        if in_view := self._visible & self._waiting:
            place = max(in_view, key=self._first_stage.__getitem__)
        else:
            while (place := self._queue.popleft()) not in self._waiting:
                pass
        self._waiting.remove(place)
        self._taken.add(place)
        return Need(place, self.judged[place], self._first_stage[place], self._depth)

    def meet(self, need: Need, finding: Finding | None) -> None:
        place = need.place
        self._taken.remove(place)
        if finding is None:
            self._want(place)
            return
        self._findings[place], self._scores[place] = finding, finding.score
        self._unreported.add(place)
        self._review_due |= place in self._visible or len(self._unreported) * REVIEWS_A_DOCUMENT >= len(self.judged)
        if finding.score >= context.SUSPECT:
            for neighbour in range(place - context.SUSPECT_REACH, place + context.SUSPECT_REACH + 1):
                if neighbour in self._reachable:
                    self._want(neighbour, first=True)

    def marks(self, unread: float = context.FLOOR) -> Flags:
        """Two rows: what is likely generated, and what is so at the cautious cut."""
        if not self.judged:
            return self._reported_marks
        scores = np.nan_to_num(self._scores, nan=unread)
        return np.array(
            [context.find_marks(scores, self._stands_alone, self._cut(careful)) for careful in (False, True)]
        )

    def updates(self) -> list[PassageResult]:
        if not (self._review_due or self.done):
            return []
        marks = self.marks()
        changed = self._unreported.union(np.flatnonzero((marks != self._reported_marks).any(axis=0)).tolist())
        results = [self.result(place, marks) for place in changed]
        if not self._declined_reported:
            results += self._declined()
        self._unreported, self._reported_marks = set(), marks
        self._declined_reported, self._review_due = True, False
        return sorted(results, key=lambda result: result.index)

    def results(self) -> DocumentResult:
        marks = self.marks()
        results = [*self._declined(), *(self.result(place, marks) for place in range(len(self.judged)))]
        results.sort(key=lambda result: result.index)
        return DocumentResult(results, self._left_out, DEFAULT_RULES.standalone_words)

    def has_read(self, places: Collection[int]) -> bool:
        return all(place in self._findings for place in places)

    def _want(self, place: int, first: bool = False) -> None:
        if place not in self._findings and place not in self._taken:
            self._waiting.add(place)
            (self._queue.appendleft if first else self._queue.append)(place)

    def _cut(self, cautious: bool) -> float:
        return self._scorer.calibration.run_cut(self._kind, len(self.judged), cautious)

    def _declined(self) -> list[PassageResult]:
        return [
            worded(
                PassageResult(
                    index,
                    passage.ranges,
                    "not_checked",
                    reason=passage.reason,
                    voice=passage.voice,
                    word_count=passage.words,
                )
            )
            for index, passage in enumerate(self._passages)
            if passage.reason
        ]

    def result(self, place: int, marks: Flags) -> PassageResult:
        passage, read = self.judged[place], self._findings.get(place)
        finding = read or Finding(self._scorer.estimate(self._first_stage[place], passage.words))
        human_rate = self._scorer.calibration.human_rate(finding.score, passage.words)
        likely, certain = marks[:, place].tolist()
        possibly = bool(read) and passage.words >= DEFAULT_RULES.standalone_words and human_rate <= POSSIBLY_RATE
        verdict: Verdict = "likely_ai" if likely else "possibly_ai" if possibly else "no_sign"
        return worded(
            PassageResult(
                self._indexes[place],
                passage.ranges,
                verdict,
                marked={"cautious": certain, "standard": likely, "sensitive": likely or possibly}[self._sensitivity],
                by_context=likely
                and not (passage.words >= DEFAULT_RULES.standalone_words and finding.score > self._cut(cautious=False)),
                score=round(finding.score, 4),
                human_rate=float(f"{human_rate:.3g}"),
                scores=None if self._depth == "score" else finding.scores,
                words=finding.words,
                voice=passage.voice,
                word_count=passage.words,
            )
        )


def worded(result: PassageResult) -> PassageResult:
    return replace(result, wording=describe(result, DEFAULT_RULES.standalone_words))
