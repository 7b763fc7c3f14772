"""A check of selected text. It is judged alone, and is also marked if the passage that it lies in is."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from ghostlight.packs.scorer import Scorer
from ghostlight.passages.splitting import Cut, Passage, cut_document
from ghostlight.pipeline.check import Need
from ghostlight.pipeline.document_check import DocumentCheck
from ghostlight.pipeline.findings import Finding
from ghostlight.readers.document import Document, Range
from ghostlight.results import DocumentResult, PassageResult, Sensitivity, strongest


class SelectionCheck:
    """The surroundings are read only while they could still change the answer. The three methods come last."""

    def __init__(self, document: Document, selection: list[Range], sensitivity: Sensitivity, scorer: Scorer) -> None:
        rules = scorer.rules.passages
        cut = cut_document(document, selection, rules)
        self._around = DocumentCheck(document, cut_document(document, None, rules), "score", sensitivity, scorer)
        whole = _wholly_inside(self._around.judged, selection)
        # Short paragraphs can carry a mark, alone or joined, so they have to answer when they are selected whole.
        if whole and (whole[0].ranges == selection or all(passage.reason == "too_short" for passage in cut.passages)):
            cut = Cut(whole, {})
        elif not cut.passages:
            cut = Cut([Passage(selection, "", 0, "too_short")], cut.left_out)
        self._own = DocumentCheck(document, cut, "words", sensitivity, scorer)
        self._own.start()
        self._overlapped = _overlapping_places(self._around.judged, cut.passages)
        self._places = {place for places in self._overlapped for place in places}
        if self._places:
            self._around.start(around=self._places)
        self.total = len(cut.passages)
        self._has_verdicts = self._own.done
        self._reported: dict[int, PassageResult] = {}

    @property
    def remaining(self) -> int:
        return self._own.remaining

    @property
    def done(self) -> bool:
        return self._has_verdicts and self._own.done

    @property
    def visible_pending(self) -> bool:
        return not self.done

    def show(self, block_ids: Collection[str]) -> None:
        """A selection is read first whatever is in view."""

    def take_need(self) -> Need | None:
        return (self._around if self._is_own_judged() and not self._has_verdicts else self._own).take_need()

    def meet(self, need: Need, finding: Finding | None) -> None:
        (self._around if need.task == "score" else self._own).meet(need, finding)
        if not self._has_verdicts and self._is_own_judged():
            own = self._own.results().passages
            is_strongest = all(result.marked and result.verdict == "likely_ai" for result in own)
            self._has_verdicts = is_strongest or self._around.done or self._around.is_settled(self._places)

    def updates(self) -> list[PassageResult]:
        results = self.results().passages if self._has_verdicts else []
        changed = [result for result in results if self._reported.get(result.index) != result]
        self._reported.update((result.index, result) for result in changed)
        return changed

    def results(self) -> DocumentResult:
        own = self._own.results()
        raised = [
            self._own.worded(_raised(result, list(map(self._around.result, places))))
            for result, places in zip(own.passages, self._overlapped, strict=True)
        ]
        return replace(own, passages=raised)

    def _is_own_judged(self) -> bool:
        return self._own.has_read(range(len(self._own.judged)))


def _raised(own: PassageResult, around: list[PassageResult]) -> PassageResult:
    """The selection's result, made at least as strong as those of the marked passages that it overlaps."""
    lending = [result for result in around if result.marked or result.verdict == "likely_ai"]
    verdict = strongest(result.verdict for result in [own, *lending])
    marked = any(result.marked for result in [own, *lending])
    return replace(own, verdict=verdict, marked=marked, by_context=own.by_context or verdict != own.verdict)


def _overlapping_places(judged: Sequence[Passage], selected: Sequence[Passage]) -> list[list[int]]:
    by_block: dict[str, list[tuple[Range, int]]] = {}
    for place, passage in enumerate(judged):
        for part in passage.ranges:
            by_block.setdefault(part.block, []).append((part, place))
    return [
        [
            place
            for own in ([] if passage.reason else passage.ranges)
            for part, place in by_block.get(own.block, [])
            if part.start < own.end and own.start < part.end
        ]
        for passage in selected
    ]


def _wholly_inside(judged: Sequence[Passage], selection: Sequence[Range]) -> list[Passage]:
    def is_selected(part: Range) -> bool:
        return any(own.block == part.block and own.start <= part.start and part.end <= own.end for own in selection)

    return [passage for passage in judged if all(map(is_selected, passage.ranges))]
