"""Two stages of training, in rounds that end in a checkpoint.

The first trains every block. Then the lower blocks, which nearly every passage pays for, are rounded to the
quantisation that ships and frozen. The second stage trains the rest against them, on passages that the judge mines.
"""

import logging
import math
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from ghostlight.engine.cores import usable_cores
from ghostlight.fitting.examples import Example, lots
from ghostlight.fitting.progress import Track
from ghostlight.fitting.training.network import Network
from ghostlight.fitting.training.samples import TEXTS_A_LABEL, Batch, Sample, Sampler, by_length
from ghostlight.packs.context import Numbers
from ghostlight.storage import replacing

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCHES_A_ROUND = 32
WARM_UP = 0.05
EARLY_EXIT_WEIGHT = 0.25
TOKEN_WEIGHT = 0.3
CANDIDATES_A_MINED_TEXT = 2
HEAD_FREEDOM = 0.005
MINING_DEPTH = 4
MINING_CHANCES = (0.05, 0.5)
"""The hardest texts are often mislabelled or quoted, so they count no more than a toss-up."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stage:
    name: str
    passages: int
    rate: float
    mines: bool


class Trainer:
    def __init__(self, network: Network, checkpoint: Path, seed: int, track: Track) -> None:
        self._checkpoint, self._seed, self._track = checkpoint, seed, track
        self._device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        self._network = network.to(self._device)
        on_cpu = self._device.type == "cpu"
        self._in_bfloat16 = torch.cpu._is_avx512_bf16_supported() if on_cpu else self._device.type == "cuda"
        # Halves of a batch side by side beat threads within one, above all on a busy computer.
        self._parts = 2 if on_cpu else 1
        torch.set_num_threads(max(1, usable_cores() // self._parts))

    def run(self, stage: Stage, examples: Sequence[Example], chances: Numbers, state_file: Path) -> None:
        """Resumes from `state_file`, which must be of this stage and these examples."""
        learnt = [parameter for parameter in self._network.parameters() if parameter.requires_grad]
        optimiser = torch.optim.AdamW(learnt, stage.rate, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
        steps, done = math.ceil(stage.passages / (2 * TEXTS_A_LABEL)), 0
        if state_file.exists():
            state = torch.load(state_file, self._device, weights_only=True)
            self._network.load_state_dict(state["network"])
            optimiser.load_state_dict(state["optimiser"])
            done = state["steps"]
        offered = TEXTS_A_LABEL * (CANDIDATES_A_MINED_TEXT if stage.mines else 1)
        drawn = _draw(examples, chances, steps * offered, self._seed + stage.mines)
        rounds = range(done, steps, BATCHES_A_ROUND)
        for first in self._track(rounds, stage.name, len(rounds)):
            end = min(first + BATCHES_A_ROUND, steps)
            sampler = Sampler(self._checkpoint, f"{self._seed} {stage.name} {first}")
            sides = [list(map(sampler.sample, side[first * offered : end * offered])) for side in drawn]
            if stage.mines:
                sides = [self._mine(side, bool(label), sampler) for label, side in enumerate(sides)]
            losses = []
            for step, batch in enumerate(sampler.batches(*sides), first):
                progress = (step + 0.5) / steps
                optimiser.param_groups[0]["lr"] = stage.rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
                losses.append(self._step(batch, learnt))
                optimiser.step()
            logger.info("%s, step %d of %d: %s", stage.name, end, steps, np.mean(losses, axis=0).round(3))
            with replacing(state_file) as draft:
                state = {"network": self._network.state_dict(), "optimiser": optimiser.state_dict(), "steps": end}
                torch.save(state, draft)

    def standardise_heads(self, examples: Sequence[Example], chances: Numbers) -> None:
        sampler = Sampler(self._checkpoint, f"{self._seed} start")
        drawn = _draw(examples, chances, 4 * TEXTS_A_LABEL, self._seed)
        batches = sampler.batches(*(list(map(sampler.sample, side)) for side in drawn))
        with torch.no_grad():
            pooled = [[states.mean(dim=1) for states in self._states(batch.tokens)] for batch in batches]
        for head, *of_head in zip(self._network.heads, *pooled, strict=True):
            head.follow(torch.cat(of_head), momentum=1)

    def refit_heads(self, examples: Sequence[Example], chances: Numbers, depth: int, count: int) -> None:
        """The heads up to `depth`, to convergence. Mining showed them mostly their own mistakes."""
        sampler = Sampler(self._checkpoint, f"{self._seed} heads")
        drawn = _draw(examples, chances, count // 2, self._seed + 2)
        batches = sampler.batches(*(list(map(sampler.sample, side)) for side in drawn))

        @torch.no_grad()
        def pool(batch: Batch) -> Tensor:
            return torch.stack([states.mean(dim=1) for states in self._states(batch.tokens, depth)]).cpu()

        rounds = [batches[first : first + BATCHES_A_ROUND] for first in range(0, len(batches), BATCHES_A_ROUND)]
        tracked = self._track(rounds, "Fitting the early heads", len(rounds))
        pooled = torch.cat([one for some in tracked for one in self._side_by_side(pool, some)], dim=1).numpy()
        shares = np.concatenate([batch.generated.mean(axis=1) for batch in batches])
        unspliced = shares % 1 == 0
        for head, states in zip(self._network.heads, pooled[:, unspliced], strict=False):
            centre, spread = states.mean(axis=0), states.std(axis=0) + 1e-3
            model = LogisticRegression(C=HEAD_FREEDOM, max_iter=300).fit((states - centre) / spread, shares[unspliced])
            weights = model.coef_[0] / spread
            head.unfold(torch.tensor([*weights, model.intercept_[0] - weights @ centre], device=self._device).float())

    def _states(self, tokens: object, depth: int | None = None) -> list[Tensor]:
        with torch.autocast(self._device.type, torch.bfloat16, self._in_bfloat16):
            return self._network.forward(torch.as_tensor(tokens, device=self._device), depth)

    def _side_by_side(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        with ThreadPoolExecutor(self._parts) as pool:
            return list(pool.map(work, items))

    def _mine(self, candidates: list[Sample], generated: bool, sampler: Sampler) -> list[Sample]:
        """Those that an early exit misjudges are the ones that the later blocks will meet in a scan."""
        depth = next((depth for depth in self._network.exits if depth >= MINING_DEPTH), self._network.exits[-1])
        head = self._network.heads[self._network.exits.index(depth)]

        @torch.no_grad()
        def errors(group: list[Sample]) -> list[float]:
            states = self._states([sample.tokens[: len(group[0].tokens)] for sample in group], depth)[-1]
            return (head.forward(states.mean(dim=1)).sigmoid() - int(generated)).abs().clamp(*MINING_CHANCES).tolist()

        groups = by_length(candidates, TEXTS_A_LABEL)
        keyed = [
            (sampler.chance.expovariate(error), sample)
            for group, of_group in zip(groups, self._side_by_side(errors, groups), strict=True)
            for sample, error in zip(group, of_group, strict=True)
        ]
        keyed.sort(key=lambda pair: pair[0])
        return [sample for _, sample in keyed[: len(keyed) // CANDIDATES_A_MINED_TEXT]]

    def _step(self, batch: Batch, learnt: list[torch.nn.Parameter]) -> list[float]:
        """Sets the gradients, and returns each exit's loss."""

        def half(rows: tuple[Tensor, Tensor]) -> tuple[Sequence[Tensor], Tensor, list[Tensor]]:
            tokens, generated = rows
            states = self._states(tokens)
            logits = [head.forward(one) for head, one in zip(self._network.heads, states, strict=True)]
            losses = torch.stack([_stretch_loss(one, generated) for one in logits])
            token_loss = cross_entropy(logits[-1] * self._network.token_temper, generated)
            loss = losses[-1] + EARLY_EXIT_WEIGHT * losses[:-1].sum() + TOKEN_WEIGHT * token_loss
            gradients = torch.autograd.grad(loss / self._parts, learnt)
            return gradients, losses.detach(), [one.detach().mean(dim=1) for one in states]

        halves = (torch.as_tensor(rows, device=self._device).chunk(self._parts) for rows in vars(batch).values())
        gradients, losses, pooled = zip(*self._side_by_side(half, zip(*halves, strict=True)), strict=True)
        for parameter, *parts in zip(learnt, *gradients, strict=True):
            parameter.grad = sum(parts[1:], parts[0]).contiguous()
        torch.nn.utils.clip_grad_norm_(learnt, 1.0)
        for head, *parts in zip(self._network.heads, *pooled, strict=True):
            head.follow(torch.cat(parts))
        return torch.stack(losses).mean(dim=0).tolist()


def _stretch_loss(logits: Tensor, generated: Tensor) -> Tensor:
    """The mean logit of each label's stretch of a text is judged. An unspliced text is one stretch."""
    stretches = torch.stack([1 - generated, generated])
    means = (stretches * logits).sum(dim=2) / stretches.sum(dim=2).clamp(min=1)
    labels = torch.arange(2.0, device=logits.device)[:, None].expand_as(means)
    return (cross_entropy(means, labels, reduction="none") * stretches.mean(dim=2)).sum(dim=0).mean()


def _draw(examples: Sequence[Example], chances: Numbers, count: int, seed: int) -> list[list[str]]:
    """So many human and so many generated texts, without replacement until a label runs out."""
    order = np.argsort(-np.log(lots(examples, seed)) / chances)
    generated = np.array([example.generated for example in examples])[order]
    shuffle = np.random.default_rng(seed).permutation
    return [[examples[one].text for one in shuffle(np.resize(order[generated == side], count))] for side in (0, 1)]
