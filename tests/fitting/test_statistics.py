import math

import numpy as np
import pytest

from ghostlight.fitting import calibrate
from ghostlight.fitting.evaluation import statistics
from ghostlight.packs import context


def human_texts(seed, count, passages):
    """Each writer leans one way in all of their passages."""
    random = np.random.default_rng(seed)
    scores = random.logistic(-4, 1, (count, passages)) + random.normal(0, 1, (count, 1))
    return [calibrate.HumanText(one, [60] * passages, "site", str(n), "page") for n, one in enumerate(scores)]


def test_a_declined_passage_is_a_miss():
    scores = np.array([*range(100), 200, 50, statistics.DECLINED, 99.5])
    assert statistics.caught(scores, np.arange(104) >= 100, 0.01) == 0.5


def test_a_share_has_wilsons_interval():
    assert str(statistics.share([True] * 5 + [False] * 5)) == "50.0% (23.7–76.3)"


def test_the_tail_cut_finds_a_known_quantile():
    sample = np.random.default_rng(0).exponential(size=20_000)
    assert calibrate.tail_cut(sample, 0.001) == pytest.approx(math.log(1000), rel=0.05)


def test_the_tail_cut_holds_when_most_values_lie_on_a_floor():
    sample = np.random.default_rng(0).exponential(size=4000).clip(min=4)
    assert calibrate.tail_cut(sample, 0.001) == pytest.approx(math.log(1000), rel=0.1)


def test_calibrated_cuts_hold_on_fresh_pages_of_every_size():
    rule = context.ContextRule()
    runs, means = calibrate.voice_cuts(human_texts(0, 400, 32), "page", rule)
    for size in (1, 3, 10, 30):
        pages = [text.scores for text in human_texts(size, 500, size)]
        marks = [rule.find_marks(page, np.ones(size, bool), runs.at(size), means.at(size)) for page in pages]
        assert np.mean([standard.any() for standard, _ in marks]) <= 0.01


def test_a_human_rate_is_never_rarer_than_the_sample_can_show():
    for band in calibrate.length_bands(human_texts(0, 999, 1)):
        assert band.rates[0] == 1
        assert band.rates[-1] == 2 / 1000
