"""A check of selected text. It is judged alone, and is also marked if the passage that it lies in is."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from ghostlight.packs import context
from ghostlight.packs.scorer import Scorer
from ghostlight.passages.splitting import DEFAULT_RULES, Cut, Passage, cut_document
from ghostlight.pipeline.check import Need
from ghostlight.pipeline.document_check import DocumentCheck, worded
from ghostlight.pipeline.findings import Finding
from ghostlight.readers.document import Document, Range
from ghostlight.results import DocumentResult, PassageResult, Sensitivity, strongest

CONTEXT_REACH = 2 * context.LONGEST_RUN


class SelectionCheck:
    """The surroundings are read only while they could still change the answer."""

    def __init__(self, document: Document, selection: list[Range], sensitivity: Sensitivity, scorer: Scorer) -> None:
        cut = cut_document(document, selection, DEFAULT_RULES)
        selected = cut.passages
        self._around = DocumentCheck(
            cut_document(document, None, DEFAULT_RULES), document.kind, "score", sensitivity, scorer
        )
        if all(passage.reason == "too_short" for passage in selected):
            # A short paragraph can carry a mark, so it has to answer when it is selected whole.
            selected = _wholly_inside(self._around.judged, selection) or selected
        selected = selected or [Passage(selection, "", 0, "too_short")]
        self._own = DocumentCheck(
            Cut(selected, cut.left_out if selected is cut.passages else {}), document.kind, "words", sensitivity, scorer
        )
        self._own.start()
        self._overlapped = _overlapping_places(self._around.judged, selected)
        self._places = {place for places in self._overlapped for place in places}
        if self._places:
            end = min(len(self._around.judged), max(self._places) + CONTEXT_REACH + 1)
            self._around.start(range(max(0, min(self._places) - CONTEXT_REACH), end), forced=self._places)
        self.total = len(selected)
        self.done = self._own.done
        self._reported: dict[int, PassageResult] = {}

    @property
    def remaining(self) -> int:
        return self._own.remaining

    @property
    def visible_pending(self) -> bool:
        return not self.done

    def show(self, block_ids: Collection[str]) -> None:
        """A selection is read first whatever is in view."""

    def take_need(self) -> Need | None:
        if self.done:
            return None
        return self._around.take_need() if self._own.done else self._own.take_need()

    def meet(self, need: Need, finding: Finding | None) -> None:
        (self._own if need.depth == "words" else self._around).meet(need, finding)
        self.done = self._own.done and (self._around.done or self._is_settled())

    def updates(self) -> list[PassageResult]:
        changed = (
            [result for result in self.results().passages if self._reported.get(result.index) != result]
            if self.done
            else []
        )
        self._reported.update((result.index, result) for result in changed)
        return changed

    def results(self) -> DocumentResult:
        return replace(self._own.results(), passages=self._results(unread=context.FLOOR))

    def _results(self, unread: float) -> list[PassageResult]:
        marks = self._around.marks(unread)
        return [
            _raised(own, [self._around.result(place, marks) for place in places])
            for own, places in zip(self._own.results().passages, self._overlapped, strict=True)
        ]

    def _is_settled(self) -> bool:
        if all(result.marked and result.verdict == "likely_ai" for result in self._own.results().passages):
            return True
        return self._around.has_read(self._places) and self.results().passages == self._results(unread=context.CEILING)


def _raised(own: PassageResult, around: list[PassageResult]) -> PassageResult:
    """The selection's result, made at least as strong as those of the marked passages that it overlaps."""
    lending = [result for result in around if result.marked or result.verdict == "likely_ai"]
    verdict = strongest(result.verdict for result in [own, *lending])
    marked = any(result.marked for result in [own, *lending])
    return worded(replace(own, verdict=verdict, marked=marked, by_context=own.by_context or verdict != own.verdict))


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
