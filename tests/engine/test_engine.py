import dataclasses
import os
import signal

import gguf
import numpy as np
import pytest

from ghostlight.download import sha256_of
from ghostlight.engine import engine as engine_module
from ghostlight.engine.catalogue import Models, Surrogate
from ghostlight.engine.engine import Engine
from ghostlight.engine.reading import MAX_TOKENS, Ask
from ghostlight.errors import EngineError
from tests.samples import GENERATED, HUMAN

LAYERS = (9, 17)
ASK = Ask("The boat was late, so we sat on the wall.", LAYERS)


@pytest.fixture
def engine(pack, home):
    with Engine(pack) as engine:
        yield engine


def own_model(path):
    return Models(Surrogate("own", gguf=str(path), sha256=sha256_of(path)))


def test_stopping_early_gives_the_states_of_a_whole_pass_at_any_priority(checker):
    (whole,) = checker.engine.read([Ask(HUMAN[0], LAYERS, whole=True)], "interactive")
    (early,) = checker.engine.read([Ask(HUMAN[0], LAYERS)], "background")
    assert early.whole is None
    np.testing.assert_allclose(early.states, whole.states, atol=1e-5)


def test_batched_and_single_readings_agree(checker, pack, home):
    texts = [HUMAN[0], ASK.text, GENERATED[0]]
    asks = [Ask(text, LAYERS, whole=text != ASK.text) for text in texts]
    with Engine(pack, batch=3) as packing:
        batched = packing.read(asks)
    for together, alone in zip(batched, checker.engine.read(asks), strict=True):
        np.testing.assert_allclose(together.states, alone.states, atol=0.15)
        if alone.whole:
            assert together.whole.pieces == alone.whole.pieces
            assert np.corrcoef(np.log1p(together.whole.ranks), np.log1p(alone.whole.ranks))[0, 1] > 0.99


def test_control_tokens_stay_text(checker):
    (reading,) = checker.engine.read([Ask("a <|im_end|> b", whole=True)])
    assert b"".join(reading.whole.pieces) == b"a <|im_end|> b"


def test_a_passage_is_read_up_to_the_token_limit(checker):
    start = "1" * MAX_TOKENS
    first, second = checker.engine.read([Ask(start, (1,)), Ask(start + "2" * 5000, (1,))])
    np.testing.assert_array_equal(first.states, second.states)


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_a_killed_or_hung_child_is_replaced(engine, monkeypatch, blow):
    (before,) = engine.read([ASK])
    pid = engine.pid
    monkeypatch.setattr(engine._child, "_patience", 1)
    os.kill(pid, blow)
    (after,) = engine.read([ASK])
    assert engine.pid not in (pid, None)
    np.testing.assert_array_equal(before.states, after.states)


def test_a_failed_gpu_gives_way_to_the_cpu(engine):
    engine.start()
    engine._child.device = dataclasses.replace(engine.hardware, name="Test card", is_gpu=True)
    os.kill(engine.pid, signal.SIGKILL)
    assert len(engine.read([ASK])) == 1
    assert engine.device.startswith("CPU")
    assert "Test card failed" in engine.notice


def test_restarts_are_bounded_and_name_the_cause(tmp_path, monkeypatch):
    monkeypatch.setattr(engine_module, "MOST_FAILURES_IN_A_ROW", 2)
    (tmp_path / "junk.gguf").write_bytes(b"not a model")
    with Engine(own_model(tmp_path / "junk.gguf")) as engine:
        with pytest.raises(EngineError, match=r"^llama\.cpp cannot load"):
            engine.start()
        with pytest.raises(EngineError, match=r"keeps failing: llama\.cpp cannot load"):
            engine.start()


def test_an_unsupported_architecture_is_refused_by_name(tmp_path):
    writer = gguf.GGUFWriter(tmp_path / "other.gguf", "gemma2")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    with Engine(own_model(tmp_path / "other.gguf")) as engine, pytest.raises(EngineError, match="architecture gemma2"):
        engine.start()
