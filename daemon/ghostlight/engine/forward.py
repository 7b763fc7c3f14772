"""One pass of the surrogate over a batch of passages, reduced to readings as it goes."""

import itertools
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ghostlight.engine.llama import ChunkedContext, Model
from ghostlight.engine.reading import MAX_TOKENS, Ask, Floats, Reading, WholePass

# On a CPU larger chunks are no faster, and each token of a chunk holds two copies of its logits.
CPU_CHUNK = 64
GPU_CHUNK = 256
TAIL_SHARE = 0.1


class SurrogateReader:
    """Owns one llama.cpp context, so one thread uses it at a time."""

    def __init__(self, model: Model, batch: int) -> None:
        self._model = model
        chunk = GPU_CHUNK if model.gpu else CPU_CHUNK
        self._context = ChunkedContext(model, tokens=batch * (MAX_TOKENS + 1), sequences=batch, chunk=chunk)

    def read(self, asks: Sequence[Ask], threads: int, pause: Callable[[], None]) -> list[Reading]:
        """`pause` is called between chunks."""
        sequences = [self._model.tokenize(ask.text)[: MAX_TOKENS + 1] for ask in asks]
        whole = any(ask.whole for ask in asks)
        every_layer = range(1, self._model.layer_count + 1)
        kept = sorted({layer for ask in asks for layer in ask.layers})
        edges = [0, *itertools.accumulate(map(len, sequences))]
        # The logits of a row predict the next row's token. Those of a passage's last row go unused.
        next_tokens = np.roll(np.concatenate(sequences), -1)
        pooling = _pooling_weights(edges)
        states = np.zeros((len(asks), len(kept), self._model.width), np.float32)
        means = np.zeros((len(every_layer) if whole else 0, len(pooling), self._model.width), np.float32)
        ranks = np.empty(edges[-1], np.int32)

        for chunk in self._context.run(sequences, frozenset(every_layer if whole else kept), whole, threads):
            for column, layer in enumerate(kept):
                states[:, column] += pooling[::2, chunk.rows] @ _unit_scale(chunk.layer_inputs[layer])
            if chunk.logits is not None:
                ranks[chunk.rows] = rank_tokens(chunk.logits, next_tokens[chunk.rows])
                for layer in every_layer:
                    means[layer - 1] += pooling[:, chunk.rows] @ chunk.layer_inputs[layer]
            pause()

        def reading(number: int, ask: Ask) -> Reading:
            first, end = edges[number : number + 2]
            own_states = states[number, [kept.index(layer) for layer in ask.layers]]
            if not ask.whole:
                return Reading(own_states)
            whole_pass = WholePass(
                pieces=[self._model.piece(token) for token in sequences[number][1:]],
                ranks=ranks[first : end - 1],
                vocabulary_size=self._model.vocabulary_size,
                layer_means=means[:, 2 * number],
                tail_means=means[:, 2 * number + 1],
            )
            return Reading(own_states, whole_pass)

        return [reading(number, ask) for number, ask in enumerate(asks)]


def rank_tokens(logits: Floats, tokens: NDArray[np.int64]) -> list[int]:
    """Each token's rank, without a sort. A row at a time, so that it stays in the CPU's cache."""
    return [int(np.count_nonzero(row > row[token])) for row, token in zip(logits, tokens, strict=True)]


def _unit_scale(states: Floats) -> Floats:
    """A few tokens have states hundreds of times larger than the rest, and would drown them."""
    return np.asarray(states / np.sqrt(np.square(states).mean(axis=1, keepdims=True)))


def _pooling_weights(edges: list[int]) -> Floats:
    """Two rows a passage: the mean over its tokens, and over their tail. The start token is in neither."""
    weights = np.zeros((2 * (len(edges) - 1), edges[-1]), np.float32)
    for number, (first, end) in enumerate(itertools.pairwise(edges)):
        count = end - first - 1
        tail = max(1, round(TAIL_SHARE * count))
        weights[2 * number, first + 1 : end] = 1 / count
        weights[2 * number + 1, end - tail : end] = 1 / tail
    return weights
