"""Setting a trained judge's exits on development sites: how far to trust each, and where a passage may stop."""

import math
from collections.abc import Sequence

import numpy as np

from ghostlight.engine.engine import Engine
from ghostlight.engine.reading import JudgeAsk
from ghostlight.fitting.examples import Example
from ghostlight.fitting.fusion import fit_fusion
from ghostlight.fitting.progress import Track
from ghostlight.fitting.readings import read_all
from ghostlight.packs.calibration import Exit
from ghostlight.packs.context import Numbers

# In log odds. On development sites, these lose under a point of the passages that would end above 2.
CLEAR_EARLY, CLEAR_LATE = -1.0, 0.0
ACCEPT, ACCEPT_IN_COMPANY = 7.0, 1.5
COMPANY = 2.0


def read_to_the_end(examples: Sequence[Example], exits: int, engine: Engine, track: Track) -> Numbers:
    """[passages, exits]"""
    asks = [JudgeAsk(example.text, ((-math.inf, math.inf),) * (exits - 1)) for example in examples]
    readings = track(read_all(engine, engine.judge, asks), "Reading the development sites", len(asks))
    return np.array([reading.logits for reading in readings])


def fit_exits(examples: Sequence[Example], first_stages: Numbers, logits: Numbers) -> tuple[list[Exit], list[float]]:
    """The early exits, and the fusion weights of the last."""
    weights, count = np.ones(len(examples)), logits.shape[1]
    # A deeper exit is nearer the last word, so it can clear more.
    clears = np.interp(range(count - 1), [count - 4, count - 2], [CLEAR_EARLY, CLEAR_LATE]).tolist()
    early = [
        Exit(fit_fusion(examples, weights, [first_stages, column]), clear, ACCEPT, ACCEPT_IN_COMPANY)
        for column, clear in zip(logits.T, clears, strict=False)
    ]
    return early, fit_fusion(examples, weights, [first_stages, *logits.T])
