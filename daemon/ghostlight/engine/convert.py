"""A SmolLM2 checkpoint as a quantised GGUF, with numpy alone."""

import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

# Pre-training put this token before each document, so it makes the most neutral start.
DOCUMENT_START = "<|endoftext|>"


def convert(checkpoint: Path, target: Path, quantisation: str) -> None:
    config = json.loads((checkpoint / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    _describe_architecture(writer, config)
    _describe_tokenizer(writer, json.loads((checkpoint / "tokenizer.json").read_bytes()))
    kind = gguf.GGMLQuantizationType[quantisation]
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])

    def add(name: str, weights: NDArray[np.float32], kind: gguf.GGMLQuantizationType) -> None:
        writer.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)

    for source_name, weights in read_tensors(checkpoint / "model.safetensors"):
        name = str(names.get_name(source_name, try_suffixes=(".weight",)))
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        elif name == "token_embd.weight":
            # Looking a token up costs the same at any precision, so only the tied output head goes below 8 bits.
            add(name, weights, gguf.GGMLQuantizationType.Q8_0 if quantisation == "Q4_0" else kind)
            add("output.weight", weights, kind)
        elif ".attn_q." in name:
            add(name, _interleave_rotary(weights, config["num_attention_heads"]), kind)
        elif ".attn_k." in name:
            add(name, _interleave_rotary(weights, config["num_key_value_heads"]), kind)
        else:
            add(name, weights, kind)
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


def read_tensors(path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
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


def _interleave_rotary(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """llama.cpp rotates neighbouring pairs of a head, where transformers rotates its two halves."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
