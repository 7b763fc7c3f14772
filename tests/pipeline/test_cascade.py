"""What is read, how far, and what follows, with chosen scores."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight.pipeline import Checker
from ghostlight.pipeline.findings import Finding, FindingCache
from ghostlight.readers.document import Block, Document, Range
from ghostlight.results import Options
from tests.fake_engine import ChosenScorer, FakeEngine, paragraph

SCAN, FULL = Options(scan=True), Options()
SCORER = ChosenScorer.load()


@pytest.fixture
def checker():
    with Checker(None, FakeEngine(), SCORER) as checker:
        yield checker


def page(*paragraphs, voices=None):
    voices = voices or [""] * len(paragraphs)
    return Document([Block(str(number), text, voice=voices[number]) for number, text in enumerate(paragraphs)])


def check(checker, document, options=SCAN):
    return next(checker.run([document], options)).passages


def marked(results):
    return {int(part.block) for result in results if result.marked for part in result.ranges}


def whole(document, block):
    return Options(selection=[Range(str(block), 0, len(document.blocks[block].text))])


def stream(checker, running):
    while not running.done:
        yield running.updates()
        checker.advance([running])
    yield running.updates()


@pytest.mark.parametrize(
    ("logits", "score", "exits"), [((-3, 9), -3, 1), ((10, -9), 10, 1), ((0, -2.5, 9), -2.5, 2), ((1, 2, 0.5), 0.5, 3)]
)
def test_a_passage_stops_at_the_first_exit_that_settles_it(checker, logits, score, exits):
    (result,) = check(checker, page(paragraph(*logits)))
    assert (result.score, checker.engine.judged[0][1]) == (score, exits)


def test_a_scan_reads_past_the_gate_only_beside_a_suspect(checker):
    cleared = [paragraph(-4 - number, first_stage=-2) for number in range(5)]
    results = check(checker, page(paragraph(6), *cleared))
    assert [result.score for result in results] == [6, -4, -5, -2, -2, -2]


def test_in_company_a_scan_stops_sooner_and_a_full_check_keeps_the_higher_score(checker):
    document = page(*(paragraph(4, 5, last, first_stage=2) for last in (7, 7.5, 8, 1)))
    assert [result.score for result in check(checker, document)] == [4, 4, 4, 4]
    assert [result.score for result in check(checker, document, FULL)] == [7, 7.5, 8, 4]


def test_a_score_does_not_depend_on_what_was_read_before(checker):
    alone = paragraph(4, 5, 7, first_stage=2)
    check(checker, page(*[alone] * 4))
    assert check(checker, page(alone))[0].score == 7
    assert [result.score for result in check(checker, page(*[alone] * 4))] == [4] * 4


@pytest.mark.parametrize(
    ("sensitivity", "expected"), [("cautious", {0}), ("standard", {0, 1}), ("sensitive", {0, 1, 2})]
)
def test_the_sensitivity_decides_what_is_marked_and_never_the_verdict(checker, sensitivity, expected):
    results = [check(checker, page(paragraph(score)), Options(True, sensitivity))[0] for score in (8.5, 6, 3, 1)]
    assert {number for number, result in enumerate(results) if result.marked} == expected
    assert [result.verdict for result in results] == ["likely_ai", "likely_ai", "possibly_ai", "no_sign"]


def test_a_steady_lean_over_a_whole_voice_is_marked_by_context(checker):
    results = check(checker, page(*[paragraph(1.5)] * 6))
    assert all(result.marked and result.by_context for result in results)
    assert not marked(check(checker, page(*[paragraph(1.3)] * 6)))


def test_a_passage_that_would_be_marked_alone_does_not_blame_its_neighbours(checker):
    assert [result.by_context for result in check(checker, page(paragraph(6), paragraph(3)))] == [False, True]


def test_voices_lend_each_other_nothing(checker):
    texts = [paragraph(8), paragraph(3), paragraph(8)]
    assert marked(check(checker, page(*texts))) == {0, 1, 2}
    assert marked(check(checker, page(*texts, voices=["a", "b", "a"]))) == {0, 2}


def test_a_comment_needs_more_than_an_article(checker):
    assert marked(check(checker, page(paragraph(6), paragraph(6), voices=["", "a"]))) == {0}


def test_a_verdict_stays_put_as_a_feed_grows(checker):
    def first_post(posts):
        texts = [paragraph(7.5), *[paragraph(-1)] * posts]
        return check(checker, page(*texts, voices=list(map(str, range(len(texts))))))[0]

    assert first_post(1).marked
    assert first_post(1) == first_post(300)


def test_visible_blocks_are_read_first(checker):
    running = checker.begin(page(*map(paragraph, range(10))), SCAN)
    running.show(["7"])
    assert running.visible_pending
    assert running.take_need().place == 7


def test_a_scan_never_runs_the_surrogate(checker):
    check(checker, page(paragraph(8), paragraph(-8)))
    assert (len(checker.engine.judged), checker.engine.explained) == (2, [])


def test_a_selection_gives_its_verdict_before_the_three_methods(checker):
    document = page(paragraph(8), paragraph(3), paragraph(8))
    first, last = (update for update in stream(checker, checker.begin(document, whole(document, 1))) if update)
    assert (first[0].verdict, first[0].by_context, first[0].scores) == ("likely_ai", True, None)
    assert first[0].sentences == last[0].sentences
    assert (last[0].verdict, bool(last[0].scores), bool(last[0].words)) == ("likely_ai", True, True)


def test_a_clear_selection_leaves_a_long_page_unread(checker):
    document = page(*(paragraph(-1 - number / 10) for number in range(60)))
    assert check(checker, document, whole(document, 40))[0].verdict == "no_sign"
    assert len(checker.engine.judged) < 10


def test_a_passage_of_joined_paragraphs_answers_whole_when_it_is_selected(checker):
    document = page(paragraph(8, words=22), paragraph(8, words=30))
    (passage,) = check(checker, document)
    (selected,) = check(checker, document, Options(selection=passage.ranges))
    assert (selected.ranges, selected.marked) == (passage.ranges, True)


def test_sentences_tile_the_passage_in_the_blocks_own_offsets(checker):
    text = "  " + paragraph(6).replace("river", "*rivér*").replace(" Nobody", "\nNobody")
    (result,) = check(checker, page(text), FULL)
    assert [text[one.start : one.end] for one in result.sentences] == text.strip().split("\n")
    assert [one.evidence for one in result.sentences] == [6, 6]
    assert check(checker, page(text))[0].sentences is None


LOGIT = st.integers(-5, 11)
PASSAGE = st.tuples(LOGIT, LOGIT, LOGIT, st.integers(-3, 4), st.sampled_from(["", "", "", "a"]))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(PASSAGE, min_size=1, max_size=10))
def test_marks_only_accumulate_and_a_full_check_and_a_selection_keep_those_of_a_scan(passages):
    texts = [paragraph(*logits, first_stage=first) for *logits, first, _ in passages]
    document = page(*texts, voices=[voice for *_, voice in passages])
    with Checker(None, FakeEngine(), SCORER) as checker:
        running, latest = checker.begin(document, SCAN), {}
        for updates in stream(checker, running):
            before = marked(latest.values())
            latest |= {update.index: update for update in updates}
            assert before <= marked(latest.values())
        scan = running.results().passages
        assert [latest[index] for index in range(running.total)] == scan
        assert marked(scan) <= marked(check(checker, document, FULL))
        for block in sorted(marked(scan))[:2]:
            assert check(checker, document, whole(document, block))[0].marked


def test_the_cache_forgets_the_least_recently_used():
    cache = FindingCache(capacity=2)
    cache.put("score", "a", Finding((1,)))
    cache.put("score", "b", Finding((2,)))
    cache.get("score", "a")
    cache.put("score", "c", Finding((3,)))
    assert [cache.get("score", text) for text in "abc"] == [Finding((1,)), None, Finding((3,))]
