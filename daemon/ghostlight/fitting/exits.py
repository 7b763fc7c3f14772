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

CLEAR, ACCEPT, ACCEPT_IN_COMPANY = -2.0, 8.0, 3.0
"""In log odds."""
COMPANY = 1.0


def read_to_the_end(examples: Sequence[Example], exits: int, engine: Engine, track: Track) -> Numbers:
    """[passages, exits]"""
    asks = [JudgeAsk(example.text, ((-math.inf, math.inf),) * (exits - 1)) for example in examples]
    readings = track(read_all(engine, engine.judge, asks), "Reading the development sites", len(asks))
    return np.array([reading.logits for reading in readings])


def fit_exits(examples: Sequence[Example], first_stages: Numbers, logits: Numbers) -> tuple[list[Exit], list[float]]:
    """The early exits, and the fusion weights of the last."""
    *early, last = (fit_fusion(examples, np.ones(len(examples)), [first_stages, column]) for column in logits.T)
    return [Exit(weights, CLEAR, ACCEPT, ACCEPT_IN_COMPANY) for weights in early], last
