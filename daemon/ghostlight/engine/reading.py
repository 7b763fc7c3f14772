"""What the engine is asked and what it answers, across the pipe to its child."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ghostlight.engine.catalogue import Models

Floats = NDArray[np.float32]
Bounds = tuple[tuple[float, float], ...]
"""For each exit but the last: the pass stops there unless the logit lies between these."""

MAX_TOKENS = 511
"""A passage is read up to here. Passages are cut far shorter, so only unusual text reaches it."""


@dataclass(frozen=True)
class Ask:
    text: str
    layers: tuple[int, ...] = ()
    """Give the passage's pooled state at the input of these layers."""
    whole: bool = False
    """Run every layer and the output head. Otherwise the pass stops at the last of `layers`."""


@dataclass(frozen=True)
class WholePass:
    pieces: list[bytes]
    ranks: NDArray[np.int32]  # [tokens], 0 for the surrogate's first guess
    vocabulary_size: int
    layer_means: Floats  # [layers, width]: each layer's output, averaged over the tokens
    tail_means: Floats  # [layers, width]: the same over the last tenth of the tokens


@dataclass(frozen=True)
class Reading:
    states: Floats  # [len(ask.layers), width]: the mean of the tokens' states, each scaled to unit root mean square
    whole: WholePass | None = None


@dataclass(frozen=True)
class JudgeAsk:
    text: str
    bounds: Bounds
    tokens: bool = False
    """Also give each token's logit at the exit where the pass stops."""


def settling_exit(logits: Sequence[float], bounds: Bounds) -> int | None:
    """The number of the exit at which a pass with these logits ends, or None if it has to go on."""
    for number, (logit, (low, high)) in enumerate(zip(logits, bounds, strict=False)):
        if not low < logit < high:
            return number
    return len(bounds) if len(logits) > len(bounds) else None


@dataclass(frozen=True, slots=True)
class TokenLogits:
    ends: NDArray[np.uint16]  # [tokens]: where each ends in the text's UTF-8
    logits: Floats  # [tokens]


@dataclass(frozen=True)
class JudgeReading:
    logits: tuple[float, ...]  # the mean over the tokens, at each exit that the pass reached
    tokens: TokenLogits | None = None


@dataclass(frozen=True)
class Device:
    name: str
    is_gpu: bool
    lanes: int
    """How many jobs run at once."""
    batch: int
    """How many passages a job should hold."""
    layer_count: int = 0
    """Of the model that scans use. Known once it is loaded."""


@dataclass(frozen=True)
class Launch:
    models: Models
    surrogate_path: Path
    judge_path: Path
    use_gpu: bool
    batch: int | None
    """Passages packed into one batch, where the device's own choice is not wanted."""
