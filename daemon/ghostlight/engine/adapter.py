"""A judge's LoRA: low-rank changes to the surrogate's first blocks."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ghostlight.engine.reading import Floats

Adapter = Mapping[str, NDArray[np.float16]]
"""For each block and group, `BLOCK.GROUP.down` [rank, inputs] and `BLOCK.GROUP.up` [outputs, rank]."""

GROUPS = {
    "attention_in": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "attention_out": ("self_attn.o_proj",),
    "mlp_in": ("mlp.gate_proj", "mlp.up_proj"),
    "mlp_out": ("mlp.down_proj",),
}
"""Projections that read the same input are stacked, and share one pair of factors."""


def tensor_names(block: int, group: str) -> list[str]:
    return [f"model.layers.{block}.{projection}.weight" for projection in GROUPS[group]]


def merged(stacked: Floats, adapter: Adapter, block: int, group: str) -> Floats:
    """In double precision, so that every computer rounds the sum to the same quantised weights."""
    down, up = (adapter[f"{block}.{group}.{factor}"].astype(np.float64) for factor in ("down", "up"))
    return (stacked + up @ down).astype(np.float32)
