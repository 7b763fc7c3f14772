"""Keeps the engine fed from the checks in progress."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Self

from threadpoolctl import threadpool_limits

from ghostlight.download import OnProgress
from ghostlight.engine.engine import Engine
from ghostlight.engine.reading import Ask, Reading, Urgency
from ghostlight.packs import PackInfo
from ghostlight.packs.scorer import Scorer
from ghostlight.passages.splitting import DEFAULT_RULES, cut_document
from ghostlight.pipeline.check import Check, Need
from ghostlight.pipeline.document_check import DocumentCheck
from ghostlight.pipeline.findings import Finding, FindingCache, ranked_words
from ghostlight.pipeline.selection_check import SelectionCheck
from ghostlight.readers.document import Document
from ghostlight.results import DocumentResult, Options

LONGEST_WAIT_SECONDS = 0.025
"""`advance` returns this soon even without an answer, so that a more urgent check can be put first."""
DOCUMENTS_AHEAD = 32
DEFAULT_OPTIONS = Options()


@dataclass(frozen=True)
class _Job:
    needs: list[tuple[Check, Need]]
    urgency: Urgency


class Checker:
    """`begin` is safe from any thread. The rest is for one thread at a time."""

    def __init__(self, pack: PackInfo, engine: Engine | None = None) -> None:
        self.scorer = Scorer.load(pack.folder)
        self.methods = self.scorer.calibration.methods
        self.engine = engine or Engine(pack.surrogate)
        self._cache = FindingCache()
        self._jobs: dict[Future[list[Finding]], _Job] = {}
        self._pool = ThreadPoolExecutor(12, "checker")
        # Our matrices are small, and idle BLAS threads spin on the cores that the engine needs.
        threadpool_limits(1, "blas")

    def begin(self, document: Document, options: Options = DEFAULT_OPTIONS) -> Check:
        if options.selection is not None:
            return SelectionCheck(document, options.selection, options.sensitivity, self.scorer)
        passages = cut_document(document, None, DEFAULT_RULES)
        check = DocumentCheck(
            passages, document.kind, "score" if options.scan else "methods", options.sensitivity, self.scorer
        )
        check.start()
        return check

    def advance(self, checks: Sequence[Check], background: bool = False) -> None:
        """Send the engine what these checks need, in their order, and hand out the answers that have come."""
        if self._submit(checks, background):
            return
        finished, _ = wait(self._jobs, LONGEST_WAIT_SECONDS, FIRST_COMPLETED)
        failure = None
        for future in finished:
            needs = self._jobs.pop(future).needs
            error = future.exception()
            findings = [None] * len(needs) if error else future.result()
            for (check, need), finding in zip(needs, findings, strict=True):
                check.meet(need, finding)
                failure = failure or (error if check in checks else None)
        if failure:
            raise failure

    def run(
        self, documents: Iterable[Document], options: Options = DEFAULT_OPTIONS, on_progress: OnProgress | None = None
    ) -> Iterator[DocumentResult]:
        """Each document's results, in order. A few documents are begun early, so that the engine never waits."""
        begun = (self.begin(document, options) for document in documents)
        checks: deque[Check] = deque()
        while True:
            checks.extend(itertools.islice(begun, 1 if len(checks) < DOCUMENTS_AHEAD else 0))
            if not checks:
                return
            if checks[0].done:
                yield checks.popleft().results()
            else:
                self.advance(checks)
                if on_progress:
                    on_progress(checks[0].total - checks[0].remaining, checks[0].total)

    def _submit(self, checks: Sequence[Check], background: bool) -> bool:
        """Returns whether the cache met a need, in which case there is news without waiting."""
        hardware = self.engine.hardware
        # One job more than the lanes, so that a lane never waits for the pipe.
        most_jobs, batch = (hardware.lanes + 1, hardware.batch) if hardware else (3, 1)
        selections = [check for check in checks if isinstance(check, SelectionCheck)]
        urgency: Urgency = "urgent" if selections else "background" if background else "normal"
        room = (1 if selections else most_jobs) - sum(job.urgency == urgency for job in self._jobs.values())
        needs: list[tuple[Check, Need]] = []
        news = False
        for check in selections or checks:
            while len(needs) < room * batch and (need := check.take_need()):
                if finding := self._cached(need):
                    check.meet(need, finding)
                    news = True
                else:
                    needs.append((check, need))
        for start in range(0, len(needs), batch):
            job = _Job(needs[start : start + batch], urgency)
            self._jobs[self._pool.submit(self._read, job)] = job
        return news

    def _cached(self, need: Need) -> Finding | None:
        finding = None if need.depth == "words" else self._cache.get(need.passage.text)
        return finding if finding and (need.depth == "score" or finding.scores) else None

    def _read(self, job: _Job) -> list[Finding]:
        needs = [need for _, need in job.needs]
        asks = [Ask(need.passage.text, self.scorer.calibration.layers, need.depth != "score") for need in needs]
        return list(map(self._find, needs, self.engine.read(asks, job.urgency)))

    def _find(self, need: Need, reading: Reading) -> Finding:
        text, whole = need.passage.text, reading.whole
        finding = Finding(
            self.scorer.score(need.first_stage, reading.states, need.passage.words),
            self.scorer.methods.scores(text, whole) if whole else None,
            ranked_words(whole) if whole and need.depth == "words" else None,
        )
        self._cache.put(text, finding)
        return finding

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self.engine.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
