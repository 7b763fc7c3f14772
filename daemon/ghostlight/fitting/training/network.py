"""The judge in torch: the surrogate's first blocks with a LoRA, and a linear head after several of them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from ghostlight.engine.adapter import GROUPS, Adapter, merged, tensor_names
from ghostlight.engine.convert import read_tensors
from ghostlight.engine.reading import Floats
from ghostlight.errors import InputError

LORA_GAIN = 2.0
STATISTICS_MOMENTUM = 0.05


class Projection(nn.Module):
    weight: Tensor

    def __init__(self, weight: Floats, rank: int) -> None:
        super().__init__()
        outputs, inputs = weight.shape
        self.register_buffer("weight", torch.from_numpy(weight), persistent=False)
        self.down = nn.Parameter(torch.empty(rank, inputs).uniform_(-(inputs**-0.5), inputs**-0.5))
        self.up = nn.Parameter(torch.zeros(outputs, rank))
        self.is_merged = False

    def forward(self, states: Tensor) -> Tensor:
        projected = states @ self.weight.T
        if self.is_merged:
            return projected
        change = states @ self.down.T
        return projected.addmm_(change, self.up.T.to(change.dtype), alpha=LORA_GAIN)


class Block(nn.Module):
    attention_gain: Tensor
    mlp_gain: Tensor

    def __init__(self, tensors: dict[str, Floats], number: int, config: dict[str, Any], rank: int) -> None:
        super().__init__()
        self._heads, self._shared_heads = config["num_attention_heads"], config["num_key_value_heads"]
        self._epsilon = config["rms_norm_eps"]
        stacked = {group: np.concatenate([tensors[name] for name in tensor_names(number, group)]) for group in GROUPS}
        self.projections = {group: Projection(weight, rank) for group, weight in stacked.items()}
        self._registered = nn.ModuleDict(self.projections)
        for name, source in (("attention_gain", "input_layernorm"), ("mlp_gain", "post_attention_layernorm")):
            gain = torch.from_numpy(tensors[f"model.layers.{number}.{source}.weight"])
            self.register_buffer(name, gain, persistent=False)

    def forward(self, states: Tensor, rotation: Tensor) -> Tensor:
        """`states` is [texts * tokens, width], and `rotation` is [2, tokens, half a head]."""
        project, (_, tokens, half) = self.projections, rotation.shape
        mixed = project["attention_in"].forward(unit_scale(states, self._epsilon) * self.attention_gain)
        heads = mixed.view(len(states) // tokens, tokens, -1, 2 * half).transpose(1, 2)
        placed, values = heads.tensor_split([self._heads + self._shared_heads], dim=1)
        (first, second), (cos, sin) = placed.chunk(2, dim=-1), rotation.to(placed.dtype)
        rotated = torch.cat([first * cos - second * sin, second * cos + first * sin], dim=-1)
        queries, keys = rotated.tensor_split([self._heads], dim=1)
        attended = functional.scaled_dot_product_attention(queries, keys, values, is_causal=True, enable_gqa=True)
        states = states + project["attention_out"].forward(attended.transpose(1, 2).reshape(states.shape))
        gates, inner = project["mlp_in"].forward(unit_scale(states, self._epsilon) * self.mlp_gain).chunk(2, dim=-1)
        return states + project["mlp_out"].forward(functional.silu(gates) * inner)


class Head(nn.Module):
    """Linear in standardised states, so the statistics fold into the weights that ship."""

    centre: Tensor
    spread: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(torch.zeros(width)), nn.Parameter(torch.zeros(()))
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))

    def folded(self) -> Tensor:
        weight = self.weight / self.spread
        return torch.cat([weight, (self.bias - weight @ self.centre)[None]])

    def forward(self, states: Tensor) -> Tensor:
        folded = self.folded()
        return states @ folded[:-1] + folded[-1]

    def follow(self, pooled: Tensor, momentum: float = STATISTICS_MOMENTUM) -> None:
        self.centre.lerp_(pooled.mean(dim=0), momentum)
        self.spread.lerp_(pooled.std(dim=0) + 1e-3, momentum)

    @torch.no_grad()
    def unfold(self, folded: Tensor) -> None:
        self.weight.copy_(folded[:-1] * self.spread)
        self.bias.copy_(folded[-1] + folded[:-1] @ self.centre)


class Network(nn.Module):
    embeddings: Tensor
    frequencies: Tensor

    def __init__(self, checkpoint: Path, exits: Sequence[int], rank: int) -> None:
        super().__init__()
        config = json.loads((checkpoint / "config.json").read_bytes())
        tensors = dict(read_tensors(checkpoint / "model.safetensors"))
        width, half = config["hidden_size"], config["hidden_size"] // config["num_attention_heads"] // 2
        if max(exits) > config["num_hidden_layers"]:
            raise InputError(f"this model has only {config['num_hidden_layers']} blocks")
        self.exits = list(exits)
        self.blocks = [Block(tensors, number, config, rank) for number in range(max(exits))]
        self.heads = [Head(width) for _ in exits]
        self._registered = nn.ModuleList([*self.blocks, *self.heads])
        # One token says far less than a passage's mean, so its logit is tempered.
        self.token_temper = nn.Parameter(torch.tensor(0.25))
        self.register_buffer("embeddings", torch.from_numpy(tensors["model.embed_tokens.weight"]), persistent=False)
        self.register_buffer("frequencies", config["rope_theta"] ** -(torch.arange(half) / half), persistent=False)

    def forward(self, tokens: Tensor, depth: int | None = None) -> list[Tensor]:
        """At each exit up to `depth`, the unit-scaled states [texts, tokens, width] without the start token."""
        angles = torch.arange(tokens.shape[1], device=tokens.device)[:, None] * self.frequencies
        rotation = torch.stack([angles.cos(), angles.sin()])
        states, found = self.embeddings[tokens.flatten()], []
        for passed, block in enumerate(self.blocks[:depth], 1):
            states = block(states, rotation)
            if passed in self.exits:
                found.append(unit_scale(states.view(*tokens.shape, -1)[:, 1:].float(), 0))
        return found

    def adapter(self) -> dict[str, NDArray[np.float16]]:
        return {
            f"{number}.{group}.{name}": factor.detach().cpu().numpy().astype(np.float16)
            for number, block in enumerate(self.blocks)
            for group, projection in block.projections.items()
            for name, factor in (("down", projection.down), ("up", projection.up * LORA_GAIN))
        }

    @torch.no_grad()
    def adopt(self, adapter: Adapter) -> None:
        """Blocks that the adapter lacks start unchanged, so a judge can be made deeper."""
        for number, block in enumerate(self.blocks):
            for group, projection in block.projections.items():
                if f"{number}.{group}.up" in adapter:
                    projection.down.copy_(torch.from_numpy(adapter[f"{number}.{group}.down"]))
                    projection.up.copy_(torch.from_numpy(adapter[f"{number}.{group}.up"]).float() / LORA_GAIN)

    @torch.no_grad()
    def freeze_rounded(self, quantisations: Sequence[str]) -> None:
        """Gives the first blocks exactly the weights that the engine will have, and stops their training."""
        adapter = self.adapter()
        for number, quantisation in enumerate(quantisations):
            kind = gguf.GGMLQuantizationType[quantisation]
            for group, projection in self.blocks[number].projections.items():
                weight = merged(projection.weight.cpu().numpy(), adapter, number, group)
                projection.weight.copy_(torch.from_numpy(gguf.dequantize(gguf.quantize(weight, kind), kind)))
                projection.is_merged = True
                projection.requires_grad_(False)


def unit_scale(states: Tensor, epsilon: float) -> Tensor:
    return states * torch.rsqrt(torch.linalg.vecdot(states, states)[..., None] / states.shape[-1] + epsilon)
