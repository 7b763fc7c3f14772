import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight.results import DocumentResult, PassageResult
from ghostlight.wording import describe, describe_share, rarity, summarise


def passage(verdict, **fields):
    return PassageResult(0, [], verdict, word_count=50, **fields)


@settings(derandomize=True)
@given(st.floats(1e-5, 1))
def test_a_rate_is_never_made_to_sound_rarer(rate):
    *_, some, _, all_of = rarity(rate).replace(",", "").split()
    assert rate <= int(some) / int(all_of) + 1e-8 <= 2.01 * rate


def test_likely_never_stands_above_a_common_rate_and_a_rare_one_needs_no_context():
    common, rare = (describe(passage("likely_ai", human_rate=rate, by_context=True), 25) for rate in (0.1, 0.0004))
    assert "in 100" not in common.explanation
    assert "around it" in common.explanation
    assert rare.explanation == "Fewer than 1 in 2,000 human paragraphs score this high."


def test_too_short_gives_the_minimum():
    assert "25 words" in describe(passage("not_checked", reason="too_short"), 25).explanation


@pytest.mark.parametrize(
    ("passages", "left_out", "explanation"),
    [
        (
            [passage("likely_ai", marked=True), *[passage("no_sign")] * 3],
            {"code": 1, "quoted": 1200},
            "1 of 4 checked passages marked, 25% of the checked words. "
            "Left out: 1,200 words quoted or forwarded, 1 word code.",
        ),
        (
            [passage("possibly_ai"), passage("no_sign")],
            {},
            "1 of 2 checked passages scored high, but not high enough for a mark at this sensitivity.",
        ),
        ([passage("no_sign")], {"hidden": 0}, "Nothing marked in 1 checked passage."),
        ([], {"too_short": 9}, "Left out: 9 words too short (the minimum is 25 words)."),
        ([], {}, "There is no text."),
    ],
)
def test_a_document_is_summarised(passages, left_out, explanation):
    assert summarise(DocumentResult(passages, left_out, 25)).explanation == explanation


def test_a_share_is_not_rounded_to_none_or_all():
    assert [describe_share(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "1%", "50%", "99%", "100%"]
