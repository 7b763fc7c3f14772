"""Our conversion and engine against the reference implementation, on the same weights."""

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, PreTrainedTokenizerFast

from ghostlight.download import sha256_of
from ghostlight.engine.catalogue import Models, Surrogate
from ghostlight.engine.convert import convert
from ghostlight.engine.engine import Engine
from ghostlight.engine.reading import Ask
from tests.samples import HUMAN

TEXT = " ".join(HUMAN[3].split())
LAYERS = (9, 17)


@pytest.fixture(scope="module")
def reference(checkpoint):
    tokens = torch.tensor([0, *PreTrainedTokenizerFast(tokenizer_file=str(checkpoint / "tokenizer.json")).encode(TEXT)])
    with torch.inference_mode():
        model = AutoModelForCausalLM.from_pretrained(checkpoint, dtype=torch.float32)
        output = model(tokens[None], output_hidden_states=True)
    log_probs = output.logits[0, :-1].log_softmax(dim=1)
    chosen = log_probs.gather(1, tokens[1:, None])
    return (log_probs > chosen).sum(dim=1).numpy(), torch.cat(output.hidden_states)[:, 1:].numpy()


def cosines(ours, theirs):
    return (ours * theirs).sum(axis=-1) / np.linalg.norm(ours, axis=-1) / np.linalg.norm(theirs, axis=-1)


def test_unquantised_logits_and_states_match(checkpoint, reference, tmp_path):
    ranks, states = reference
    convert(checkpoint, tmp_path / "model.gguf", "BF16")
    surrogate = Surrogate("model", gguf=str(tmp_path / "model.gguf"), sha256=sha256_of(tmp_path / "model.gguf"))
    with Engine(Models(surrogate)) as engine:
        (reading,) = engine.read([Ask(TEXT, LAYERS, whole=True)])
    whole = reading.whole
    assert b"".join(whole.pieces).decode() == TEXT
    # llama.cpp also rounds activations to bfloat16.
    assert np.abs(np.log1p(whole.ranks) - np.log1p(ranks)).mean() < 0.05
    np.testing.assert_allclose(whole.ranks, ranks, atol=3, rtol=0.3)
    assert cosines(whole.layer_means, states[1:].mean(axis=1)).min() > 0.999
    assert cosines(whole.tail_means, states[1:, -round(len(ranks) / 10) :].mean(axis=1)).min() > 0.999
    unit = states[list(LAYERS)] / np.sqrt(np.square(states[list(LAYERS)]).mean(axis=-1, keepdims=True))
    np.testing.assert_allclose(reading.states, unit.mean(axis=1), atol=0.03)


def test_the_shipped_quantisation_stays_close(checker, reference):
    ranks, states = reference
    (reading,) = checker.engine.read([Ask(TEXT, whole=True)])
    assert np.corrcoef(np.log1p(reading.whole.ranks), np.log1p(ranks))[0, 1] > 0.9
    assert cosines(reading.whole.layer_means, states[1:].mean(axis=1)).min() > 0.95
