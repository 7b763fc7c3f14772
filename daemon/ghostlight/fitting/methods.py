"""Fitting the three papers' methods."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from ghostlight.engine.engine import Engine
from ghostlight.engine.reading import Ask, Floats, WholePass
from ghostlight.errors import InputError
from ghostlight.fitting.examples import Example, lots
from ghostlight.fitting.progress import Track
from ghostlight.fitting.readings import read_all
from ghostlight.methods import ied, repreguard, spot
from ghostlight.methods.ied import EntropyDetector
from ghostlight.methods.threshold import best_threshold
from ghostlight.packs.context import Numbers
from ghostlight.packs.scorer import Methods
from ghostlight.results import MethodRange, Scores

FEWEST_WORDS = 40
ENTROPY_TEXTS = 6000
FEWEST_TEXTS_A_WORD = 5
"""Rarer words stay out of the tables. Otherwise the head never meets an unknown word until it is tested."""


def fit_methods(
    examples: Sequence[Example], weights: Numbers, engine: Engine, pairs: int, seed: int, track: Track
) -> tuple[Methods, dict[str, MethodRange]]:
    """The methods, and their ranges on passages that none of them learnt from."""
    drawn = [examples[one] for one in np.argsort(lots(examples, seed) / weights) if examples[one].words >= FEWEST_WORDS]
    chosen = _pairs_by_genre(drawn, pairs + max(2, pairs // 2))
    sides = [[example.text for example in side] for side in zip(*chosen, strict=True)]
    passes = [whole_passes(texts, engine, track) for texts in sides]
    learning = max(1, len(chosen) * 2 // 3)
    measuring = {text for texts in sides for text in texts[learning:]}
    learnt = [example for example in drawn if example.text not in measuring][:ENTROPY_TEXTS]
    entropy_detectors = fit_entropy_detectors(
        [example.text for example in learnt], np.array([example.generated for example in learnt]), seed
    )
    fitted = Methods(fit_directions(*(side[:learning] for side in passes)), *entropy_detectors)
    scores = (list(map(fitted.scores, *(one[learning:] for one in side))) for side in zip(sides, passes, strict=True))
    return fitted, method_ranges(*scores)


def whole_passes(texts: Sequence[str], engine: Engine, track: Track) -> list[WholePass]:
    readings = read_all(engine, engine.read, [Ask(text, whole=True) for text in texts])
    return [one.whole for one in track(readings, "Reading passages for the three methods", len(texts)) if one.whole]


def _pairs_by_genre(examples: Sequence[Example], count: int) -> list[tuple[Example, Example]]:
    """(generated, human) of one genre. If no genre has both labels, of any."""
    for genre_of in (lambda row: row.domain, lambda row: None):
        unpaired: dict[tuple[str | None, bool], list[Example]] = {}
        pairs = []
        for example in examples:
            if partners := unpaired.get((genre_of(example.row), not example.generated)):
                pairs.append((example, partners.pop(0)) if example.generated else (partners.pop(0), example))
            else:
                unpaired.setdefault((genre_of(example.row), example.generated), []).append(example)
        if len(pairs) > 1:
            return pairs[:count]
    raise InputError(f"fitting needs human and llm passages of at least {FEWEST_WORDS} words")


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
