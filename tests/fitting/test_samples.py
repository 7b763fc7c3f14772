"""What a judge is shown must not give the label away."""

import numpy as np
import pytest

from ghostlight.fitting.corpus import Row
from ghostlight.fitting.examples import balanced_weights, examples_of
from ghostlight.fitting.training.samples import TEXTS_A_LABEL, Sampler
from ghostlight.passages.splitting import DEFAULT_RULES
from tests.fake_engine import FILLER
from tests.samples import GENERATED, HUMAN


def examples(*openings, label="llm"):
    return examples_of([Row(f"{opening} {FILLER}", label) for opening in openings], DEFAULT_RULES)


def test_late_names_and_placeholders_are_dropped_and_late_years_moved():
    (kept,) = examples("We asked ChatGPT", "Dear [Your Name],", "It was 2025 , I did n't mind.So")
    assert kept.text.startswith("It was 20")
    assert int(kept.text[7:11]) < 2023
    assert kept.text[11:].startswith(", I didn't mind. So")


def test_the_topic_of_ai_weighs_the_same_on_both_sides():
    topics = {"human": 2, "llm": 8}
    found = [
        example
        for label, about_ai in topics.items()
        for example in examples(*(f"Of {'AI' if n < about_ai else 'rain'} {label} {n}" for n in range(20)), label=label)
    ]
    weights = balanced_weights(found)
    human, generated = (weights[[" AI " in one.text and one.generated == side for one in found]] for side in (0, 1))
    assert human.sum() == pytest.approx(generated.sum())


@pytest.mark.parametrize("seed", range(5))
def test_a_batch_has_one_length_and_each_token_has_its_writers_label(checkpoint, seed):
    sampler = Sampler(checkpoint, str(seed))
    sides = [[sampler.sample(text) for text in side[:TEXTS_A_LABEL]] for side in (HUMAN, GENERATED)]
    (batch,) = sampler.batches(*sides)
    assert batch.tokens.shape == (2 * TEXTS_A_LABEL, batch.generated.shape[1] + 1)
    np.testing.assert_array_equal(batch.generated[:, 0], [0, 1] * TEXTS_A_LABEL)
    for tokens, labels in zip(batch.tokens[:, 1:], batch.generated, strict=True):
        for label in np.unique(labels).astype(int):
            stretch = sampler._tokenizer.decode(tokens[labels == label].tolist()).strip()
            assert any(f"{sample.text} {sample.text}".startswith(stretch) for sample in sides[label])
