"""The cascade over one document: which passages the engine reads, in what order, and what follows from it."""

from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import replace
from statistics import fmean

import numpy as np
from msgspec import structs

from ghostlight.packs.calibration import POSSIBLY_RATE
from ghostlight.packs.context import Flags, Numbers
from ghostlight.packs.scorer import Lead, Scorer
from ghostlight.passages.splitting import Cut
from ghostlight.pipeline.check import Need, Task
from ghostlight.pipeline.findings import Finding
from ghostlight.pipeline.sentences import sentence_logits
from ghostlight.readers.document import Document
from ghostlight.results import DocumentResult, PassageResult, Sensitivity, Sentence, Verdict
from ghostlight.wording import describe

REVIEWS_A_DOCUMENT = 200
"""Marks are worked out again at most about this often, so that time stays linear in a book's length."""
COMPANY_REACH = 3


class DocumentCheck:
    """A scan reads what the first stage does not clear, and the neighbours of what then proves suspect.

    A `place` counts the passages that can be judged, with those of each voice together. An `index` counts them all, in
    reading order. Every verdict comes before any of the three methods.
    """

    def __init__(self, document: Document, cut: Cut, task: Task, sensitivity: Sensitivity, scorer: Scorer) -> None:
        self._document, self._cut, self._sensitivity, self._scorer = document, cut, sensitivity, scorer
        self._texts = {block.id: block.text for block in document.blocks}
        self._rule, self._fewest_words = scorer.rules.context, scorer.rules.passages.standalone_words
        self._task = task
        # A probe's logit comes with the three methods, from one pass.
        self._first_task: Task = task if task == "score" or scorer.probe else "sentences"
        by_voice: dict[str, list[int]] = {}
        for index, passage in enumerate(cut.passages):
            if not passage.reason:
                by_voice.setdefault(passage.voice, []).append(index)
        self._indexes: list[int] = []
        self._voices: list[range] = []
        for indexes in by_voice.values():
            self._voices += [range(len(self._indexes), len(self._indexes) + len(indexes))] * len(indexes)
            self._indexes += indexes
        self.judged = [cut.passages[index] for index in self._indexes]
        count = len(self.judged)
        self._first_stages: dict[int, float] = {}
        self._findings: dict[int, Finding] = {}
        self._scores = np.full(count, np.nan)
        self._stands_alone = np.array([passage.words >= self._fewest_words for passage in self.judged], bool)
        self._queue: deque[int] = deque()
        self._waiting: set[int] = set()
        self._taken: set[int] = set()
        self._unexplained: deque[int] = deque()
        self._visible: set[int] = set()
        self._reachable = range(count)
        self._marks = np.zeros((2, count), bool)
        self._unreviewed: set[range] = set()
        self._unreported: set[int] = set()
        self._declined_reported = False
        self._review_due = True

    def start(self, around: Collection[int] | None = None) -> None:
        """Run the first stage: on the whole document, or on what can sway the verdicts of `around`."""
        if around:
            first, last = self._near(min(around), self._rule.reach), self._near(max(around), self._rule.reach)
            self._reachable = range(first.start, last.stop)
        gate = self._scorer.calibration.gates[self._document.kind] if self._task == "score" else -np.inf
        for place in self._reachable:
            if self._first_stage(place) >= gate or place in (around or ()):
                self._want(place)
            else:
                self._unreported.add(place)
        if around:
            centre = min(around)
            self._queue = deque(sorted(self._queue, key=lambda place: abs(place - centre)))

    @property
    def total(self) -> int:
        return len(self._cut.passages)

    @property
    def remaining(self) -> int:
        return len(self._waiting) + len(self._taken) + len(self._unexplained)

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
        task = self._first_task
        if in_view := self._visible & self._waiting:
            place = max(in_view, key=self._first_stage)
        elif self._waiting:
            while (place := self._queue.popleft()) not in self._waiting:
                pass
        elif self._unexplained:
            place, task = self._unexplained.popleft(), self._task
        else:
            return None
        self._waiting.discard(place)
        self._taken.add(place)
        return Need(place, self.judged[place], self._lead(place, in_scan=self._task == "score"), task)

    def meet(self, need: Need, finding: Finding | None) -> None:
        place = need.place
        self._taken.remove(place)
        if finding is None:
            if need.task == self._first_task:
                self._want(place)
            else:
                self._unexplained.append(place)
            return
        self._unreported.add(place)
        self._review_due |= place in self._visible or len(self._unreported) * REVIEWS_A_DOCUMENT >= len(self.judged)
        if need.task != self._first_task:
            self._findings[place] = replace(self._findings[place], scores=finding.scores, words=finding.words)
            return
        if need.task != self._task:
            self._unexplained.append(place)
        # A full check reads on past where a scan stops, and keeps the higher score, to mark all that a scan does.
        scores = (self._scorer.score(finding.logits, lead) for lead in {need.lead, self._lead(place, in_scan=True)})
        self._findings[place], self._scores[place] = finding, max(score for score in scores if score is not None)
        self._unreviewed.add(self._voices[place])
        if self._scores[place] >= self._rule.suspect:
            for neighbour in self._near(place, self._rule.suspect_reach):
                if neighbour in self._reachable:
                    self._want(neighbour, first=True)

    def updates(self) -> list[PassageResult]:
        if not (self._review_due or self.done):
            return []
        self._review()
        results = [self.result(place) for place in self._unreported]
        if not self._declined_reported:
            results += self._declined()
        self._unreported, self._declined_reported, self._review_due = set(), True, False
        return sorted(results, key=lambda result: result.index)

    def results(self) -> DocumentResult:
        results = [*self._declined(), *map(self.result, range(len(self.judged)))]
        results.sort(key=lambda result: result.index)
        return DocumentResult(results, self._cut.left_out, self._fewest_words)

    def has_read(self, places: Iterable[int]) -> bool:
        return all(place in self._findings for place in places)

    def is_settled(self, places: Collection[int]) -> bool:
        """Whether these passages' marks would stay as they are, whatever those still to be read may score."""
        self._review()
        return self.has_read(places) and all(
            (self._voice_marks(voice, self._rule.ceiling)[:, place - voice.start] == self._marks[:, place]).all()
            for place, voice in ((place, self._voices[place]) for place in places)
        )

    def result(self, place: int) -> PassageResult:
        self._review()
        passage, finding = self.judged[place], self._findings.get(place)
        score = float(self._scores[place]) if finding else self._estimate(place)
        human_rate = self._scorer.calibration.human_rate(score, passage.words)
        likely, certain = self._marks[:, place].tolist()
        stands_alone = bool(self._stands_alone[place])
        possibly = bool(finding) and stands_alone and human_rate <= POSSIBLY_RATE
        verdict: Verdict = "likely_ai" if likely else "possibly_ai" if possibly else "no_sign"
        result = PassageResult(
            self._indexes[place],
            passage.ranges,
            verdict,
            marked={"cautious": certain, "standard": likely, "sensitive": likely or possibly}[self._sensitivity],
            by_context=likely and not (stands_alone and score > self._cuts(place, passages=1)[0][0]),
            score=round(score, 4),
            human_rate=float(f"{human_rate:.3g}"),
            scores=finding.scores if finding else None,
            words=finding.words if finding else None,
            voice=passage.voice,
            word_count=passage.words,
            sentences=self._sentences(place),
        )
        return self.worded(result)

    def worded(self, result: PassageResult) -> PassageResult:
        return structs.replace(result, wording=describe(result, self._fewest_words))

    def _near(self, place: int, reach: int) -> range:
        voice = self._voices[place]
        return range(max(voice.start, place - reach), min(voice.stop, place + reach + 1))

    def _first_stage(self, place: int) -> float:
        if place not in self._first_stages:
            self._first_stages[place] = self._scorer.first_stage(self.judged[place].text)
        return self._first_stages[place]

    def _estimate(self, place: int) -> float:
        return self._scorer.estimate(self._first_stage(place), self.judged[place].words)

    def _lead(self, place: int, in_scan: bool) -> Lead:
        company, near = self._scorer.calibration.company, self._near(place, COMPANY_REACH)
        may_have_company = in_scan and company is not None and len(near) > COMPANY_REACH
        in_company = may_have_company and fmean(map(self._estimate, near)) > (company or 0)
        return Lead(self._first_stage(place), self.judged[place].words, in_company)

    def _want(self, place: int, first: bool = False) -> None:
        if place not in self._findings and place not in self._taken:
            self._waiting.add(place)
            (self._queue.appendleft if first else self._queue.append)(place)

    def _cuts(self, place: int, passages: int) -> tuple[Numbers, Numbers]:
        return self._scorer.calibration.cuts_for(
            "comment" if self.judged[place].voice else self._document.kind, passages
        )

    def _voice_marks(self, voice: range, unread: float) -> Flags:
        """Two rows: what is likely generated, and what is so at the cautious cut."""
        part = slice(voice.start, voice.stop)
        scores = np.where(np.isnan(self._scores[part]), unread, self._scores[part])
        return self._rule.find_marks(scores, self._stands_alone[part], *self._cuts(voice.start, len(voice)))

    def _review(self) -> None:
        while self._unreviewed:
            voice = self._unreviewed.pop()
            marks, before = self._voice_marks(voice, self._rule.floor), self._marks[:, voice.start : voice.stop]
            self._unreported.update((voice.start + np.flatnonzero((marks != before).any(axis=0))).tolist())
            before[:] = marks

    def _sentences(self, place: int) -> list[Sentence] | None:
        finding = self._findings.get(place)
        if not (finding and finding.tokens):
            return None
        passage, sentences = self.judged[place], []
        for part, text, logit in sentence_logits(passage, self._texts, finding.tokens):
            # Nothing is taken from the passage as a whole, which may be half a person's.
            lead = Lead(self._scorer.first_stage(text), passage.words)
            evidence = self._scorer.score_of([logit] * len(finding.logits), lead)
            sentences.append(Sentence(part.block, part.start, part.end, round(evidence, 2)))
        return sentences

    def _declined(self) -> list[PassageResult]:
        return [
            self.worded(
                PassageResult(
                    index, one.ranges, "not_checked", reason=one.reason, voice=one.voice, word_count=one.words
                )
            )
            for index, one in enumerate(self._cut.passages)
            if one.reason
        ]
