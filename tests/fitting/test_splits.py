import itertools
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight.fitting.corpus import Row, read_corpus
from ghostlight.fitting.splits import Split, divide, unseen, with_fit_sources

SPLIT = Split(
    calibration=["c"], development=["d"], test=["t"], unused=["u"], test_generators=["new"], unfit_groups=["private:"]
)

rows = st.builds(
    Row,
    text=st.just("text"),
    label=st.sampled_from(["human", "llm"]),
    source=st.sampled_from("abcdtu"),
    group=st.sampled_from(["1", "2", "3", "4", "5", "private:1"]),
    generator=st.sampled_from([None, "old-1", "new-1"]),
)


@settings(derandomize=True, deadline=None)
@given(st.lists(rows))
def test_no_source_or_group_is_in_two_parts(corpus):
    parts = divide(corpus, SPLIT)
    for field, (one, other) in itertools.product(("source", "group"), itertools.combinations(parts, 2)):
        assert {getattr(row, field) for row in one}.isdisjoint(getattr(row, field) for row in other)
    assert not any(row.generator == "new-1" or row.group == "private:1" or row.source == "u" for row in parts.fit)
    assert all(row.label == "human" for row in parts.calibration)


def test_a_users_own_sources_count_as_unseen():
    fitted_on = [Row("text", "human", source=source, group=source) for source in "act"]
    split = with_fit_sources(SPLIT, divide(fitted_on, SPLIT))
    own = Row("text", "llm", source="mine", group="mine")
    assert unseen([*fitted_on, own], split) == [fitted_on[2], own]


def test_one_owners_sites_are_one_source(tmp_path):
    lines = [{"text": "text", "label": "human", "source": "file", "site": site} for site in ("t/blog", "t/notes", "")]
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert [row.source for row in read_corpus([tmp_path])] == ["t", "t", "file"]


def test_a_tested_share_and_rows_for_evaluation_only_stay_out_of_the_fit():
    corpus = [Row("text", "llm", source=source, group=str(group)) for source in "ab" for group in range(200)]
    corpus.append(Row("text", "human", source="a", group="own", evaluate_only=True))
    parts = divide(corpus, Split([], tested_shares={"a": 0.2}))
    assert 25 < len(parts.test) < 55
    assert len(parts.fit) == 2 * (200 - len(parts.test))
    assert {row.group for row in parts.fit}.isdisjoint(row.group for row in parts.test)
