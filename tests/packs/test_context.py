import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight.packs.context import ContextRule

CUT = 4.0


def marks(scores, short=(), mean_cut=np.inf):
    stands_alone = np.array([place not in short for place in range(len(scores))])
    (found,) = ContextRule().find_marks(np.array(scores, float), stands_alone, np.array([CUT]), np.array([mean_cut]))
    return np.flatnonzero(found).tolist()


def test_a_run_is_marked_on_less_than_a_lone_passage_needs():
    assert marks([-4, -4, 3.5, -4, -4]) == []
    assert marks([-4, -4, 3.5, 3.5, 3.5, -4, -4]) == [2, 3, 4]


def test_a_human_passage_between_generated_ones_stays_unmarked():
    assert marks([8, -1, 8, -1, 8, -1]) == [0, 2, 4]


def test_generated_paragraphs_between_human_ones_add_up():
    assert marks([3.5, -4] * 6) == [0, 2, 4, 6, 8, 10]


def test_a_weak_passage_on_a_generated_page_is_marked():
    assert marks([6, 6, 6, 0.5, 6, 6, 6]) == list(range(7))


def test_a_short_passage_is_marked_only_inside_a_run():
    assert marks([8, 2, 8], short=[1]) == [0, 1, 2]
    assert marks([8, 8, 9, -4], short=[2]) == [0, 1]
    assert marks([-4, 12, -4], short=[1]) == []


def test_faint_suspicion_does_not_add_up_over_a_long_page():
    assert marks([0.8] * 500) == []


def test_a_lean_over_half_of_a_long_voice_counts_for_that_half():
    assert set(range(45, 75)) <= set(marks([-3] * 40 + [1.1] * 40, mean_cut=1)) <= set(range(40, 80))
    assert marks([-3] * 40 + [1.1] * 40) == []


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(-8, 14), min_size=1, max_size=16))
def test_run_strength_is_the_strongest_run_around_each_passage(scores):
    rule, clipped = ContextRule(), np.clip(scores, -0.5, 12)
    runs = [(first, end) for first in range(len(scores)) for end in range(first + 1, min(first + 12, len(scores)) + 1)]
    expected = [
        max(clipped[first:end].sum() / (end - first) ** 0.5 for first, end in runs if first <= place < end)
        for place in range(len(scores))
    ]
    np.testing.assert_allclose(rule.run_strength(np.array(scores)), expected, atol=1e-9)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(-8, 14), st.floats(0, 8), st.booleans()), min_size=1, max_size=30))
def test_more_evidence_never_takes_a_mark_away(passages):
    short = [place for place, (*_, is_short) in enumerate(passages) if is_short and place]
    before = marks([score for score, *_ in passages], short, mean_cut=1)
    after = marks([score + rise for score, rise, _ in passages], short, mean_cut=1)
    assert set(before) <= set(after)
