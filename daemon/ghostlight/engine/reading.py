"""What the engine is asked and what it answers, across the pipe to its child."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ghostlight.engine.catalogue import Surrogate

Floats = NDArray[np.float32]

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
    log_probs: Floats  # [tokens]
    vocabulary_size: int
    layer_means: Floats  # [layers, width]: each layer's output, averaged over the tokens
    tail_means: Floats  # [layers, width]: the same over the last tenth of the tokens


@dataclass(frozen=True)
class Reading:
    states: Floats  # [len(ask.layers), width]: the mean of the tokens' states, each scaled to unit root mean square
    whole: WholePass | None = None


Urgency = Literal["urgent", "normal", "background"]
"""An urgent job takes every core while the others wait. A background job runs at low priority."""


@dataclass(frozen=True)
class Device:
    name: str
    is_gpu: bool
    lanes: int
    """How many jobs run at once."""
    batch: int
    """How many passages a job should hold."""
    layer_count: int = 0
    """Known once the model is loaded."""


@dataclass(frozen=True)
class Launch:
    surrogate: Surrogate
    path: Path
    use_gpu: bool
    batch: int | None
    """Passages packed into one batch, where the device's own choice is not wanted."""
