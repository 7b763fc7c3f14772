"""One pass of a trained judge over a batch of passages. It ends at the first exit that settles them all."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ghostlight.engine.catalogue import JUDGE_FILE, Models
from ghostlight.engine.llama import ExitContext, Model
from ghostlight.engine.reading import MAX_TOKENS, Floats, JudgeAsk, JudgeReading, TokenLogits, settling_exit
from ghostlight.errors import EngineError

MOST_TOKENS_A_PASS = 2048
"""Attention's cost grows with the square of a pass, since its passages share one mask."""


def read_heads(models: Models) -> Floats:
    """[exits, width + 1]: each head's weights on unit-scaled states, then its bias."""
    with np.load(models.folder / JUDGE_FILE, allow_pickle=False) as arrays:
        return np.asarray(arrays["heads"])


class JudgeReader:
    """Owns one llama.cpp context, so one thread uses it at a time."""

    def __init__(self, model: Model, exits: Sequence[int], heads: Floats, batch: int) -> None:
        self._model, self._exits, self._heads = model, exits, heads
        self._room = min(MOST_TOKENS_A_PASS, batch * (MAX_TOKENS + 1))
        self._context = ExitContext(model, tokens=self._room, sequences=batch)

    def read(self, asks: Sequence[JudgeAsk], threads: int, pause: Callable[[], None]) -> list[JudgeReading]:
        """`pause` is called at each exit."""
        sequences = [self._model.tokenize(ask.text)[: MAX_TOKENS + 1] for ask in asks]
        passes = (self._pass(asks[part], sequences[part], threads, pause) for part in _packed(sequences, self._room))
        return list(itertools.chain.from_iterable(passes))

    def _pass(
        self, asks: Sequence[JudgeAsk], sequences: list[list[int]], threads: int, pause: Callable[[], None]
    ) -> list[JudgeReading]:
        edges = [0, *itertools.accumulate(map(len, sequences))]
        means: list[list[float]] = [[] for _ in asks]
        settled: dict[int, Floats] = {}

        def goes_on(exit_number: int, states: Floats) -> bool:
            head = self._heads[exit_number]
            logits = states @ head[:-1] / np.sqrt(np.vecdot(states, states) / states.shape[1]) + head[-1]
            for number, ask in enumerate(asks):
                if number not in settled:
                    own = logits[edges[number] + 1 : edges[number + 1]]
                    means[number].append(float(own.mean()))
                    if settling_exit(means[number], ask.bounds) is not None:
                        settled[number] = own
            if len(settled) == len(asks):
                return False
            pause()
            return True

        self._context.run(sequences, self._exits, goes_on, threads)
        # An error inside the callback cannot cross llama.cpp.
        if len(settled) < len(asks):
            raise EngineError("the judge's heads do not fit its model")
        return [
            JudgeReading(
                tuple(means[number]), self._by_token(sequences[number], settled[number]) if ask.tokens else None
            )
            for number, ask in enumerate(asks)
        ]

    def _by_token(self, sequence: list[int], logits: Floats) -> TokenLogits:
        return TokenLogits(
            np.cumsum([len(self._model.piece(token)) for token in sequence[1:]], dtype=np.uint16), logits
        )


def _packed(sequences: Sequence[list[int]], room: int) -> Iterator[slice]:
    first = used = 0
    for number, sequence in enumerate(sequences):
        if used + len(sequence) > room:
            yield slice(first, number)
            first, used = number, 0
        used += len(sequence)
    yield slice(first, len(sequences))
