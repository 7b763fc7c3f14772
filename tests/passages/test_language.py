import gzip
import json
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight.passages.language import is_foreign
from tests.samples import GENERATED, HUMAN

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"
TITLE = "Mark Twain, Adventures of Huckleberry Finn (1884)"
GERMAN = (
    "Am frühen Morgen gingen wir zum Hafen hinunter, weil die Fähre schon um sieben Uhr ablegen sollte. Der Wind "
    "hatte über Nacht gedreht, und die Fischer standen schweigend neben ihren Booten, ohne hinauszufahren."
)


@pytest.mark.parametrize(
    "text",
    [GERMAN, f"{HUMAN[0][:200]} {GERMAN}", "这是一个用中文写成的段落，它讲的是我们早上去港口坐船的事情。"],
    ids=["German", "half German", "Chinese"],
)
def test_another_language_is_found(text):
    assert is_foreign(text)


@pytest.mark.parametrize("text", [*HUMAN, *GENERATED, f"{HUMAN[0]} Auf Wiedersehen, mein Freund!", TITLE, "Merci.", ""])
def test_english_and_what_is_too_short_to_tell_pass(text):
    assert not is_foreign(text)


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=()), min_size=30))
def test_any_characters_get_an_answer(text):
    assert is_foreign(text) in (True, False)


@pytest.mark.skipif(not CORPUS.is_dir(), reason="../shared/corpus is absent")
@pytest.mark.parametrize(
    ("name", "least", "most"), [("other_languages", 0.97, 1), ("web_learners", 0, 0.003), ("web_recipes", 0, 0.003)]
)
def test_the_share_of_real_paragraphs_that_is_foreign(name, least, most):
    with gzip.open(CORPUS / f"{name}.jsonl.gz") as rows:
        texts = [json.loads(row)["text"] for row in islice(rows, 1000)]
    paragraphs = [paragraph for text in texts for paragraph in text.split("\n\n") if len(paragraph) > 150]
    assert least <= sum(map(is_foreign, paragraphs)) / len(paragraphs) <= most
