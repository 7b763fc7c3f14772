"""Fitting the three papers' methods."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from ghostlight.engine.reading import Floats, WholePass
from ghostlight.methods import ied, repreguard, spot
from ghostlight.methods.ied import EntropyDetector
from ghostlight.methods.threshold import best_threshold
from ghostlight.results import MethodRange, Scores

FEWEST_TEXTS_A_WORD = 5
"""Rarer words stay out of the tables. Otherwise the head never meets an unknown word until it is tested."""


def fit_directions(generated: Sequence[WholePass], human: Sequence[WholePass]) -> Floats:
    """From the last tenth of each text, as RepreGuard's authors do. The two sequences pair up in order."""
    return repreguard.directions(*(np.array([whole.tail_means for whole in side]) for side in (generated, human)))


def fit_entropy_detectors(
    texts: Sequence[str], generated: NDArray[np.bool_], seed: int
) -> tuple[EntropyDetector, EntropyDetector]:
    """IED and IEGD. Only their heads see the labels."""
    words = [ied.word_keys(text) for text in texts]
    keys, columns = np.unique(np.concatenate(words), return_inverse=True)
    rows = np.repeat(np.arange(len(texts)), [len(one) for one in words])
    counts = csr_matrix((np.ones(len(rows)), (rows, columns)))
    common = np.bincount(counts.indices) >= FEWEST_TEXTS_A_WORD
    backbone = ied.draw_backbone(seed)

    def with_head(table: Floats) -> EntropyDetector:
        headless = EntropyDetector(keys[common], table[common], backbone, np.zeros(0, np.float32))
        hidden = np.array([headless.hidden(text) for text in texts])
        head = LogisticRegression(C=3, max_iter=300, class_weight="balanced").fit(hidden, generated)
        return replace(headless, head=np.append(head.coef_, head.intercept_).astype(np.float32))

    return with_head(ied.entropy_table(counts)), with_head(ied.gain_table(counts))


def method_ranges(generated: Sequence[Scores], human: Sequence[Scores]) -> dict[str, MethodRange]:
    ranges = {}
    for name in Scores.__struct_fields__:
        machine, person = ([getattr(scores, name) for scores in side] for side in (generated, human))
        if name == "spot":
            threshold = spot.threshold(person, machine)
        else:
            threshold = best_threshold(machine, person) if name == "repreguard" else 0.5
        ranges[name] = MethodRange(_percentiles(person), _percentiles(machine), threshold)
    return ranges


def _percentiles(values: list[float]) -> tuple[float, float, float]:
    low, middle, high = np.percentile(values, [10, 50, 90]).tolist()
    return low, middle, high
