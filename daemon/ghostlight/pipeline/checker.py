"""Keeps the engine fed from the checks in progress."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Self

from threadpoolctl import threadpool_limits

from ghostlight import devices, settings
from ghostlight.download import OnProgress
from ghostlight.engine.engine import Engine
from ghostlight.engine.reading import Ask, JudgeAsk, Reading
from ghostlight.errors import InputError
from ghostlight.packs import PackInfo
from ghostlight.packs.scorer import Scorer
from ghostlight.passages.splitting import cut_document
from ghostlight.pipeline.check import Need, OpenCheck
from ghostlight.pipeline.document_check import DocumentCheck
from ghostlight.pipeline.findings import Finding, FindingCache, ranked_words
from ghostlight.pipeline.selection_check import SelectionCheck
from ghostlight.readers.document import Document
from ghostlight.results import DocumentResult, Options, Priority

LONGEST_WAIT_SECONDS = 0.025
"""`advance` returns this soon even without an answer, so that a more urgent check can be put first."""
DOCUMENTS_AHEAD = 32
DEFAULT_OPTIONS = Options()


def wants_gpu() -> bool:
    """Whoever started the check has already warned of damaged settings."""
    return devices.use_gpu(settings.load(warn=lambda _: None).device)


@dataclass(frozen=True)
class _Job:
    needs: list[tuple[OpenCheck, Need]]
    priority: Priority


class Checker:
    """`begin` is safe from any thread. The rest is for one thread at a time."""

    def __init__(self, pack: PackInfo, engine: Engine | None = None, scorer: Scorer | None = None) -> None:
        self.scorer = scorer or Scorer.load(pack)
        self.methods = self.scorer.calibration.methods
        self.engine = engine or Engine(pack, use_gpu=wants_gpu())
        self._cache = FindingCache()
        self._jobs: dict[Future[list[Finding]], _Job] = {}
        self._pool = ThreadPoolExecutor(12, "checker")
        # Our matrices are small, and idle BLAS threads spin on the cores that the engine needs.
        self._blas_limit = threadpool_limits(1, "blas")

    def begin(self, document: Document, options: Options = DEFAULT_OPTIONS) -> OpenCheck:
        if options.selection is not None:
            return SelectionCheck(document, options.selection, options.sensitivity, self.scorer)
        cut = cut_document(document, None, self.scorer.rules.passages)
        check = DocumentCheck(document, cut, "score" if options.scan else "methods", options.sensitivity, self.scorer)
        check.start()
        return check

    def advance(self, checks: Sequence[OpenCheck], priority: Priority = "visible") -> None:
        """Send the engine what these checks need, in their order, and hand out the answers that have come."""
        if self._submit(checks, priority):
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

    def outcomes(
        self, documents: Iterable[Document], options: Options = DEFAULT_OPTIONS, on_progress: OnProgress | None = None
    ) -> Iterator[DocumentResult | InputError]:
        """For each document in order, its result or why it was refused. Some are begun early, for the engine's sake."""
        begun = (self._begin_or_refuse(document, options) for document in documents)
        queue: deque[OpenCheck | InputError] = deque()
        while True:
            queue.extend(itertools.islice(begun, 1 if len(queue) < DOCUMENTS_AHEAD else 0))
            if not queue:
                return
            first = queue[0]
            if isinstance(first, InputError) or first.done:
                queue.popleft()
                yield first if isinstance(first, InputError) else first.results()
            else:
                self.advance([check for check in queue if not isinstance(check, InputError)])
                if on_progress:
                    on_progress(first.total - first.remaining, first.total)

    def run(
        self, documents: Iterable[Document], options: Options = DEFAULT_OPTIONS, on_progress: OnProgress | None = None
    ) -> Iterator[DocumentResult]:
        """The same, but a refusal is raised."""
        for outcome in self.outcomes(documents, options, on_progress):
            if isinstance(outcome, InputError):
                raise outcome
            yield outcome

    def _begin_or_refuse(self, document: Document, options: Options) -> OpenCheck | InputError:
        try:
            return self.begin(document, options)
        except InputError as error:
            return error

    def _submit(self, checks: Sequence[OpenCheck], priority: Priority) -> bool:
        """Returns whether the cache met a need, in which case there is news without waiting."""
        hardware = self.engine.hardware
        lanes, batch = (hardware.lanes, hardware.batch) if hardware else (2, 1)
        # Jobs wait beyond the lanes, so that a lane never waits for the pipe.
        most_jobs = 1 if priority == "interactive" else 2 * lanes
        room = most_jobs - sum(job.priority == priority for job in self._jobs.values())
        needs: list[tuple[OpenCheck, Need]] = []
        news = False
        for check in checks:
            while len(needs) < room * batch and (need := check.take_need()):
                if finding := self._cached(need):
                    check.meet(need, finding)
                    news = True
                else:
                    needs.append((check, need))
        for _, alike in itertools.groupby(needs, lambda pair: self._is_for_judge(pair[1])):
            while some := list(itertools.islice(alike, batch)):
                job = _Job(some, priority)
                self._jobs[self._pool.submit(self._read, job)] = job
        return news

    def _is_for_judge(self, need: Need) -> bool:
        return not self.scorer.probe and need.task in ("score", "sentences")

    def _cached(self, need: Need) -> Finding | None:
        finding = self._cache.get(need.task, need.passage.text)
        # In other company, the passage may have stopped at an earlier exit than it can now.
        stopped_short = finding and finding.logits and self.scorer.score(finding.logits, need.lead) is None
        return None if stopped_short else finding

    def _read(self, job: _Job) -> list[Finding]:
        needs = [need for _, need in job.needs]
        if self._is_for_judge(needs[0]):
            questions = [JudgeAsk(one.passage.text, self.scorer.bounds(one.lead), one.task != "score") for one in needs]
            findings = [Finding(one.logits, one.tokens) for one in self.engine.judge(questions, job.priority)]
        else:
            asks = [Ask(need.passage.text, self.scorer.calibration.layers, need.task != "score") for need in needs]
            findings = list(map(self._surrogate_finding, needs, self.engine.read(asks, job.priority)))
        for need, finding in zip(needs, findings, strict=True):
            # Words would be the text itself.
            if not finding.words:
                self._cache.put(need.task, need.passage.text, finding)
        return findings

    def _surrogate_finding(self, need: Need, reading: Reading) -> Finding:
        whole = reading.whole
        return Finding(
            logits=(self.scorer.probe_logit(reading.states),) if self.scorer.probe else (),
            scores=self.scorer.methods.scores(need.passage.text, whole) if whole else None,
            words=ranked_words(whole) if whole and need.task == "words" else None,
        )

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self.engine.stop()
        self._blas_limit.restore_original_limits()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
