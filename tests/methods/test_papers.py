"""Each method against a case worked out by hand."""

import math

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from ghostlight.fitting.methods import fit_entropy_detectors
from ghostlight.methods import ied, repreguard, spot
from ghostlight.methods.threshold import best_threshold


def test_spot_is_ten_times_the_mean_relative_rank_after_the_context():
    # (0 + 10 + 20) / 3 / 100 * 10
    assert spot.originality(np.array([99, 99, 0, 10, 20]), vocabulary_size=100, context=2) == pytest.approx(1.0)


def test_spot_scores_the_second_half_of_a_short_text():
    assert spot.originality(np.array([99, 99, 10, 30]), vocabulary_size=100) == pytest.approx(2.0)


def test_repreguard_finds_the_uncentred_direction_of_each_layer():
    human = np.array([[[1, 1], [5, 5]], [[2, 0], [0, 2]]], np.float32)
    # One layer's pairs differ by multiples of (3, 4). Both of the other's differ by (0, -2), which centring erases.
    generated = human + np.array([[[3, 4], [0, -2]], [[6, 8], [0, -2]]], np.float32)
    directions = repreguard.directions(generated, human)
    np.testing.assert_allclose(directions, [[0.6, 0.8], [0, -1]], atol=1e-6)
    # (0.6 * 10 + 0.8 * 5 - 4) / 2
    assert repreguard.represcore(np.array([[10, 5], [7, 4]]), directions) == pytest.approx(3.0)


def test_the_threshold_maximises_tpr_less_fpr():
    # At 4.5 the rates are 3/4 and 0; at 1.5, 1 and 2/4.
    assert best_threshold(higher=[2, 5, 6, 7], lower=[0, 1, 3, 4]) == 4.5


# Three words in two documents: "a a b" and "a c".
COUNTS = csr_matrix([[2.0, 1, 0], [1, 0, 1]])


def test_ied_values():
    np.testing.assert_allclose(ied.entropy_table(COUNTS), [0.4422, 0.4644, 0.4644], atol=1e-4)


def test_iegd_values():
    # H(D) = 1.3710. "a" splits nothing. "b" and "c" split D into halves of entropy 0.9183 and 1.
    np.testing.assert_allclose(ied.gain_table(COUNTS), [0, 0.4118, 0.4118], atol=1e-4)


def test_the_table_backbone_and_head_are_applied_in_turn():
    backbone = np.array([[0], [0], [1], [0]], np.float32)
    detector = ied.EntropyDetector(ied.word_keys("sea"), np.array([1e-5], np.float32), backbone, np.array([2, -1]))
    np.testing.assert_allclose(detector.vector("Sea unknown"), [1e-5, 0])
    hidden = (1 + math.cos(math.asinh(1)) + 1) / 3
    assert detector.score("Sea unknown") == pytest.approx(1 / (1 + math.exp(1 - 2 * hidden)), abs=1e-6)


def test_trained_heads_tell_rare_words_from_common_ones():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in random.zipf(power, 150) % 500) for power in [1.1, 2.0] * 60]
    generated = np.array([False, True] * 60)
    for detector in fit_entropy_detectors(texts[:80], generated[:80], seed=0):
        assert [detector.score(text) > 0.5 for text in texts[80:]] == generated[80:].tolist()
