"""Stand-ins for the peers' speed. Speed does not depend on the weights' values, so RoBERTa's are random."""

import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
import platformdirs
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from transformers import AutoModelForCausalLM, AutoTokenizer, RobertaConfig, RobertaForSequenceClassification

from benchmarks.timing import seconds_for
from ghostlight.engine.catalogue import DEFAULT_SURROGATE, checkpoint_of
from ghostlight.engine.cores import usable_cores
from ghostlight.methods import spot

CACHE = platformdirs.user_cache_path("ghostlight-benchmarks", appauthor=False)
ROBERTA_SIZES = {"base": (768, 12)}
TRIAL_PASSAGES = 16


def random_roberta(size: str) -> torch.nn.Module:
    width, layers = ROBERTA_SIZES[size]
    shape = {"hidden_size": width, "intermediate_size": 4 * width, "num_attention_heads": width // 64}
    config = RobertaConfig.from_dict({**shape, "num_hidden_layers": layers, "max_position_embeddings": 514})
    config._attn_implementation = "eager"
    model: torch.nn.Module = RobertaForSequenceClassification(config)
    return model.eval()


def roberta_int8(size: str) -> Path:
    target = CACHE / f"roberta-{size}-int8.onnx"
    if not target.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as folder:
            exported = f"{folder}/model.onnx"
            example = (torch.full((1, 16), 5),)
            axes = {"ids": {1: "tokens"}}
            torch.onnx.export(
                random_roberta(size), example, exported, input_names=["ids"], dynamic_axes=axes, dynamo=False
            )
            optimize_model(exported, "bert", opt_level=0).save_model_to_file(exported)
            quantize_dynamic(exported, target, extra_options={"DefaultTensorType": 1})
    return target


def roberta_seconds(size: str, texts: list[str]) -> float:
    """Warm, and in the faster of two layouts: every core on one passage, or a passage on each core."""
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")

    def layout(threads: int) -> Callable[[list[str]], float]:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(roberta_int8(size), options)

        def timed(some: list[str]) -> float:
            with ThreadPoolExecutor(usable_cores() // threads) as pool:
                inputs = ({"ids": np.array([tokenizer(text, truncation=True).input_ids])} for text in some)
                return seconds_for(lambda: list(pool.map(lambda one: session.run(None, one), inputs)))

        timed(texts[:2])
        return timed

    return min(map(layout, {1, usable_cores()}), key=lambda timed: timed(texts[:TRIAL_PASSAGES]))(texts)


def transformers_seconds(texts: list[str]) -> float:
    """Warm, float32: the ranks, log-probabilities and pooled states that a full check takes from the surrogate."""
    checkpoint = checkpoint_of(DEFAULT_SURROGATE)
    tokenizer = AutoTokenizer.from_pretrained(checkpoint.repository, revision=checkpoint.revision)
    model = AutoModelForCausalLM.from_pretrained(
        checkpoint.repository, revision=checkpoint.revision, dtype=torch.float32
    )
    torch.set_num_threads(usable_cores())

    @torch.inference_mode()
    def read(text: str) -> object:
        tokens = torch.tensor([0, *tokenizer(text).input_ids])
        output = model(tokens[None], output_hidden_states=True)
        log_probs = output.logits[0, :-1].log_softmax(dim=1)
        ranks = (log_probs > log_probs.gather(1, tokens[1:, None])).sum(dim=1)
        return spot.originality(ranks.numpy(), log_probs.shape[1]), [one.mean(dim=1) for one in output.hidden_states]

    read(texts[0])
    return seconds_for(lambda: list(map(read, texts)))
