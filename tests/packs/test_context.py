import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight.packs.context import find_marks

CUT = 4.0


def marks(scores, short=()):
    stands_alone = np.array([place not in short for place in range(len(scores))])
    return np.flatnonzero(find_marks(np.array(scores, float), stands_alone, CUT)).tolist()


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


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(-8, 14), st.floats(0, 8), st.booleans()), min_size=1, max_size=30))
def test_more_evidence_never_takes_a_mark_away(passages):
    short = [place for place, (*_, is_short) in enumerate(passages) if is_short and place]
    before = marks([score for score, *_ in passages], short)
    after = marks([score + rise for score, rise, _ in passages], short)
    assert set(before) <= set(after)
