"""The shipped pack and the real model, from documents to verdicts."""

import pytest

from ghostlight.passages.normalise import normalise
from ghostlight.readers.document import Block, Document, Range
from ghostlight.results import Options
from tests.passages.test_normalise import DISGUISES
from tests.samples import GENERATED, HUMAN

SCAN = Options(scan=True)
ASIDE = "Ultimately, embracing these strategies can foster a more resilient, inclusive, and sustainable future for all."


def page(*paragraphs):
    return Document([Block(str(number), text) for number, text in enumerate(paragraphs)])


def check(checker, document, options=SCAN):
    return next(checker.run([document], options)).passages


def marked(results):
    return {int(part.block) for result in results if result.marked for part in result.ranges}


def select(checker, document, block, end=None):
    selection = [Range(str(block), 0, end or len(document.blocks[block].text))]
    (result,) = check(checker, document, Options(selection=selection))
    return result


def test_famous_human_texts_stay_unmarked_alone_and_together(checker):
    documents = [*map(page, HUMAN), page(*HUMAN)]
    verdicts = {result.verdict for results in checker.run(documents, Options()) for result in results.passages}
    assert verdicts == {"no_sign"}


@pytest.mark.parametrize("interleaved", [False, True])
def test_only_generated_paragraphs_of_a_mixed_page_are_marked(checker, interleaved):
    pairs = list(zip(HUMAN[:10], GENERATED[:10], strict=True))
    paragraphs = [text for group in (pairs if interleaved else zip(*pairs, strict=True)) for text in group]
    found = {paragraphs[place] for place in marked(check(checker, page(*paragraphs)))}
    assert found <= set(GENERATED)
    assert len(found) >= 8


def test_a_full_check_marks_what_a_scan_marks_and_adds_the_methods(checker):
    document = page(*HUMAN[:3], *GENERATED[:2])
    scan, full = check(checker, document), check(checker, document, Options())
    assert {3, 4} == marked(scan) <= marked(full)
    assert [result.score for result in scan[3:]] == [result.score for result in full[3:]]
    assert all(result.scores for result in full)
    assert not any(result.scores for result in scan)


def test_a_scan_clears_most_human_text_without_the_surrogate(checker):
    assert checker.begin(page(*HUMAN), SCAN).remaining <= len(HUMAN) / 3


@pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)
def test_the_same_text_gets_the_same_score(checker, disguise):
    (plain,), (disguised,) = check(checker, page(GENERATED[0])), check(checker, page(disguise(GENERATED[0])))
    assert (disguised.verdict, disguised.score) == ("likely_ai", plain.score)


def test_a_selection_has_scores_and_its_words(checker):
    result = select(checker, page(HUMAN[3]), 0)
    assert (result.verdict, bool(result.scores)) == ("no_sign", True)
    assert "".join(word.text for word in result.words) == normalise(HUMAN[3])


def test_a_paragraph_marked_by_its_neighbours_says_so_when_selected(checker):
    document = page(*GENERATED[:2], ASIDE, *GENERATED[2:4])
    assert 2 in marked(check(checker, document))
    result = select(checker, document, 2)
    assert (result.verdict, result.by_context) == ("likely_ai", True)


def test_a_few_selected_words_are_too_short_even_in_a_marked_paragraph(checker):
    assert select(checker, page(*GENERATED[:2]), 0, end=30).reason == "too_short"


@pytest.mark.parametrize("document", [page(), page(""), page("Too short.")])
def test_a_document_with_nothing_to_judge_has_no_score(checker, document):
    assert {(result.reason, result.score) for result in check(checker, document)} <= {("too_short", None)}
