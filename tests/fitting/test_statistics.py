import math

import numpy as np
import pytest

from ghostlight.fitting import calibrate
from ghostlight.fitting.evaluation import statistics
from ghostlight.packs import context


def human_passages(seed, count):
    scores = np.random.default_rng(seed).logistic(-4, 1.2, count)
    return [calibrate.HumanPassage(score, 60, "site", str(n), "page") for n, score in enumerate(scores)]


def test_a_declined_passage_is_a_miss():
    scores = np.array([*range(100), 200, 50, statistics.DECLINED, 99.5])
    assert statistics.caught(scores, np.arange(104) >= 100, 0.01) == 0.5


def test_a_share_has_wilsons_interval():
    assert str(statistics.share([True] * 5 + [False] * 5)) == "50.0% (23.7–76.3)"


def test_the_tail_cut_finds_a_known_quantile():
    sample = np.random.default_rng(0).exponential(size=20_000)
    assert calibrate.tail_cut(sample, 0.001) == pytest.approx(math.log(1000), rel=0.05)


def test_calibrated_cuts_hold_on_fresh_pages_of_every_size():
    cuts = calibrate.run_cuts(human_passages(0, 3000), "page", seed=0)
    random = np.random.default_rng(1)
    for size, cut in zip(cuts.passages, cuts.standard, strict=True):
        pages = random.logistic(-4, 1.2, (1000, size))
        assert np.mean([context.find_marks(page, np.ones(size, bool), cut).any() for page in pages]) <= 0.01


def test_a_human_rate_is_never_rarer_than_the_sample_can_show():
    for band in calibrate.length_bands(human_passages(0, 999)):
        assert band.rates[0] == 1
        assert band.rates[-1] == 2 / 1000
