"""The shipped judge in llama.cpp: against the network that was trained, and against itself."""

import math

import numpy as np
import pytest
import torch

from ghostlight.engine.catalogue import JUDGE_FILE
from ghostlight.engine.engine import Engine
from ghostlight.engine.judging import read_heads
from ghostlight.engine.reading import MAX_TOKENS, JudgeAsk
from ghostlight.fitting.training.network import Network
from ghostlight.fitting.training.samples import Sampler
from ghostlight.fitting.training.train import RANK
from tests.samples import GENERATED, HUMAN

TEXTS = [HUMAN[0], GENERATED[0], "A <|im_end|> in a café stays text."]
OPEN = (-math.inf, math.inf)
# llama.cpp rounds every activation to eight bits, and torch does not.
ROUNDING = 0.6


@pytest.fixture
def whole_asks(pack):
    return [JudgeAsk(text, (OPEN,) * (len(pack.judge.exits) - 1), tokens=True) for text in TEXTS]


def test_the_engine_gives_the_logits_of_the_trained_network(checker, pack, checkpoint, whole_asks):
    network, heads = Network(checkpoint, pack.judge.exits, RANK), read_heads(pack)
    network.adopt(np.load(pack.folder / JUDGE_FILE))
    network.freeze_rounded([kind for kind in pack.judge.quantisations if kind == "Q4_0"])
    sampler = Sampler(checkpoint, "")
    for text, reading in zip(TEXTS[:2], checker.engine.judge(whole_asks), strict=False):
        with torch.no_grad():
            states = network(torch.tensor([sampler.encode(text)]))
        logits = [one[0].numpy() @ head[:-1] + head[-1] for one, head in zip(states, heads, strict=True)]
        np.testing.assert_allclose(reading.logits, np.mean(logits, axis=1), atol=ROUNDING)
        assert np.corrcoef(reading.tokens.logits, logits[-1])[0, 1] > 0.97


def test_stopping_early_changes_no_logit_at_any_priority(checker, whole_asks):
    whole = checker.engine.judge(whole_asks, "interactive")
    stopping = [JudgeAsk(ask.text, (OPEN, (0, 0), *ask.bounds[2:])) for ask in whole_asks]
    early = checker.engine.judge(stopping, "background")
    assert [reading.logits for reading in early] == [reading.logits[:2] for reading in whole]
    assert whole[2].tokens.ends[-1] == len(TEXTS[2].encode())
    assert whole[2].tokens.logits.mean() == pytest.approx(whole[2].logits[-1])


def test_in_a_batch_each_passage_keeps_its_own_exit(checker, pack, home, whole_asks):
    bounds = whole_asks[0].bounds
    long_ones = [JudgeAsk("1" * (MAX_TOKENS + extra), ((0, 0), *bounds[1:])) for extra in range(4)]
    asks = [whole_asks[0], *long_ones, whole_asks[1]]
    with Engine(pack, batch=6) as packing:
        batched = packing.judge(asks)
    for together, alone in zip(batched, checker.engine.judge(asks), strict=True):
        assert together.logits == pytest.approx(alone.logits, abs=ROUNDING)
