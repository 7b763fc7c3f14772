"""A SmolLM2 checkpoint as a quantised GGUF, with numpy alone."""

import json
import struct
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from ghostlight.engine.adapter import GROUPS, Adapter, merged, tensor_names
from ghostlight.engine.reading import Floats

# Pre-training put this token before each document, so it makes the most neutral start.
DOCUMENT_START = "<|endoftext|>"
_EMBEDDINGS = "model.embed_tokens.weight"


def convert(checkpoint: Path, target: Path, quantisation: str) -> None:
    def tensors() -> Iterator[tuple[str, Floats, str]]:
        for name, weights in read_tensors(checkpoint / "model.safetensors"):
            if name == _EMBEDDINGS:
                # Looking a token up costs the same at any precision, so only the tied output head goes below 8 bits.
                yield name, weights, "Q8_0" if quantisation == "Q4_0" else quantisation
            yield "lm_head.weight" if name == _EMBEDDINGS else name, weights, quantisation

    _write(checkpoint, target, "llama", None, tensors())


def convert_judge(checkpoint: Path, target: Path, adapter: Adapter, quantisations: Sequence[str]) -> None:
    """The first blocks with the LoRA merged in, as an architecture that has no output head."""
    source = dict(read_tensors(checkpoint / "model.safetensors"))

    def tensors() -> Iterator[tuple[str, Floats, str]]:
        yield from ((name, source[name], "Q8_0") for name in (_EMBEDDINGS, "model.norm.weight"))
        for block, quantisation in enumerate(quantisations):
            for group in GROUPS:
                parts = [source[name] for name in tensor_names(block, group)]
                stacked = merged(np.concatenate(parts), adapter, block, group)
                changed = np.split(stacked, np.cumsum([len(part) for part in parts[:-1]]))
                source.update(zip(tensor_names(block, group), changed, strict=True))
            names = [name for name in source if name.startswith(f"model.layers.{block}.")]
            yield from ((name, source.pop(name), quantisation) for name in names)

    _write(checkpoint, target, "llama-embed", len(quantisations), tensors())


def _write(
    checkpoint: Path, target: Path, architecture: str, blocks: int | None, tensors: Iterable[tuple[str, Floats, str]]
) -> None:
    config = json.loads((checkpoint / "config.json").read_bytes())
    config["num_hidden_layers"] = blocks or config["num_hidden_layers"]
    writer = gguf.GGUFWriter(target, architecture)
    _describe_architecture(writer, config)
    _describe_tokenizer(writer, json.loads((checkpoint / "tokenizer.json").read_bytes()))
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated_heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    for source_name, weights, quantisation in tensors:
        name = str(names.get_name(source_name, try_suffixes=(".weight",)))
        if heads := rotated_heads.get(name.split(".")[-2]):
            weights = _interleave_rotary(weights, heads)
        kind = gguf.GGMLQuantizationType["F32" if weights.ndim == 1 else quantisation]
        writer.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _describe_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])


def _describe_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict[str, Any]) -> None:
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    control = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(ids[DOCUMENT_START])
    writer.add_eos_token_id(ids[DOCUMENT_START])


def read_tensors(path: Path) -> Iterator[tuple[str, Floats]]:
    """The safetensors package cannot give bfloat16 to numpy. The format is a length, a JSON index and raw data."""
    with path.open("rb") as file:
        (index_length,) = struct.unpack("<Q", file.read(8))
        index = json.loads(file.read(index_length))
        index.pop("__metadata__", None)
        for name, entry in index.items():
            start, end = entry["data_offsets"]
            file.seek(8 + index_length + start)
            high_halves = np.frombuffer(file.read(end - start), "<u2")
            yield name, (high_halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def _interleave_rotary(weights: Floats, heads: int) -> Floats:
    """llama.cpp rotates neighbouring pairs of a head, where transformers rotates its two halves."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
