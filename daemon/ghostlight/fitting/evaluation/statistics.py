"""Figures with their 95% intervals."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from ghostlight.packs.context import Numbers

RESAMPLES = 200
DECLINED = -1e9
"""The score of a passage that was not judged: a miss if it is generated, and no alarm if it is human."""


class Figure(NamedTuple):
    value: float
    low: float
    high: float
    sample: int

    def __str__(self) -> str:
        if not self.sample:
            return "-"
        digits = 2 if self.value < 0.03 else 1
        return f"{self.value:.{digits}%} ({100 * self.low:.{digits}f}–{100 * self.high:.{digits}f})"


NOTHING = Figure(float("nan"), float("nan"), float("nan"), 0)


def share(hits: Sequence[bool]) -> Figure:
    """With Wilson's interval."""
    if not hits:
        return NOTHING
    interval = binomtest(int(sum(hits)), len(hits)).proportion_ci(method="wilson")
    return Figure(sum(hits) / len(hits), interval.low, interval.high, len(hits))


def cut_at(human_scores: Numbers, false_alarms: float) -> float:
    """No more than this share of the human scores lie above the cut."""
    return float(np.quantile(human_scores, 1 - false_alarms, method="higher"))


def caught(scores: Numbers, generated: NDArray[np.bool_], false_alarms: float) -> float:
    return float(np.mean(scores[generated] > cut_at(scores[~generated], false_alarms)))


def auroc(scores: Numbers, generated: NDArray[np.bool_]) -> float:
    return float(roc_auc_score(generated, scores))


def resampled(measure: Callable[[NDArray[np.int64]], float], groups: Sequence[object]) -> Figure:
    """`measure` takes row numbers. Whole groups are resampled, since their texts are alike."""
    members: dict[object, list[int]] = {}
    for number, group in enumerate(groups):
        members.setdefault(group, []).append(number)
    rows = [np.array(one) for one in members.values()]
    draws = np.random.default_rng(0).integers(len(rows), size=(RESAMPLES, len(rows)))
    low, high = np.nanpercentile([measure(np.concatenate([rows[one] for one in draw])) for draw in draws], [2.5, 97.5])
    return Figure(measure(np.arange(len(groups))), float(low), float(high), len(groups))


def separation(scores: Numbers, generated: NDArray[np.bool_], groups: Sequence[object]) -> list[Figure]:
    """AUROC, and the share caught at 1% and at 0.1% false alarms."""
    if generated.all() or not generated.any():
        return [NOTHING] * 3

    def figure(measure: Callable[[Numbers, NDArray[np.bool_]], float]) -> Figure:
        return resampled(
            lambda rows: measure(scores[rows], generated[rows]) if 0 < generated[rows].mean() < 1 else np.nan, groups
        )

    return [figure(auroc), *(figure(partial(caught, false_alarms=rate)) for rate in (0.01, 0.001))]
