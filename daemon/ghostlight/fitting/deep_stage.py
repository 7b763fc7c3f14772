"""Training the probe. One network is trained for each fold of sources, and the probe that ships is their mean."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from ghostlight.detectors.probe import Probe
from ghostlight.fitting.examples import Numbers
from ghostlight.fitting.progress import Track

UNITS = 128
EPOCHS = 4
FEWEST_STEPS = 200
BATCH = 32
TOKENS_A_STEP = 32
"""Each step sees this many random tokens of a passage, so that no single phrase can carry the label."""
PEAK_RATE = 1.5e-3
WEIGHT_DECAY = 0.1
INPUT_DROPOUT = 0.2


def fit_probe(
    states: Sequence[NDArray[np.float16]],
    generated: NDArray[np.bool_],
    weights: Numbers,
    folds: NDArray[np.int64],
    seed: int,
    track: Track,
) -> tuple[Probe, Numbers]:
    """The probe, and the passages' out-of-fold scores. Each of `states` is [tokens, layers, width]."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    rows = [one.reshape(len(one), -1) for one in states]
    sample = np.concatenate(rows[:: max(1, len(rows) // 500)]).astype(np.float32)
    centre, spread = torch.from_numpy(sample.mean(axis=0)), torch.from_numpy(sample.std(axis=0) + 1e-6)
    count = int(folds.max()) + 1
    networks = _Networks(len(centre), count)
    labels = torch.tensor(generated, dtype=torch.float32)[:, None].expand(-1, count)
    # A network never learns from its own fold.
    shares = torch.tensor((folds[:, None] != np.arange(count)) * (weights / weights.mean())[:, None]).float()

    steps = max(FEWEST_STEPS, EPOCHS * len(states) // BATCH)
    order = np.concatenate([random.permutation(len(states)) for _ in range(steps * BATCH // len(states) + 1)])
    optimiser = torch.optim.AdamW(networks.parameters(), PEAK_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_RATE, total_steps=steps, pct_start=0.1)
    for step in track(range(steps), "Training the probe", steps):
        batch = order[step * BATCH : (step + 1) * BATCH]
        tokens = np.stack([rows[one][random.integers(len(rows[one]), size=TOKENS_A_STEP)] for one in batch])
        kept = torch.nn.functional.dropout(torch.ones(BATCH, 1, len(centre)), INPUT_DROPOUT)
        logits = networks(torch.from_numpy(tokens).float().sub_(centre).mul_(kept / spread))
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, labels[batch], shares[batch])
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()

    probes = networks.export(centre, spread)
    unseen_scores = [probes[fold].score(one.astype(np.float32)) for one, fold in zip(states, folds, strict=True)]
    return _mean_of(probes), np.array(unseen_scores)


class _Networks(torch.nn.Module):
    """Independent networks side by side, so that they share the cost of preparing a batch."""

    def __init__(self, features: int, count: int) -> None:
        super().__init__()
        self.hidden = torch.nn.Linear(features, count * UNITS)
        self.heads = torch.nn.Parameter(torch.randn(count, UNITS) / UNITS**0.5)
        self.biases = torch.nn.Parameter(torch.zeros(count))

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        pooled = torch.relu(self.hidden(tokens)).mean(dim=1).unflatten(1, self.heads.shape)  # [batch, count, units]
        return torch.as_tensor((pooled * self.heads).sum(dim=2) + self.biases)

    @torch.no_grad()
    def export(self, centre: torch.Tensor, spread: torch.Tensor) -> list[Probe]:
        """With the inputs' standardisation folded into the weights."""
        weights = self.hidden.weight / spread
        biases = self.hidden.bias - weights @ centre
        heads = torch.column_stack([self.heads, self.biases])
        return [
            Probe(weight.T.contiguous().numpy(), bias.numpy(), head.numpy())
            for weight, bias, head in zip(weights.split(UNITS), biases.split(UNITS), heads, strict=True)
        ]


def _mean_of(probes: list[Probe]) -> Probe:
    head = np.concatenate([*(probe.head[:-1] for probe in probes), [sum(probe.head[-1] for probe in probes)]])
    return Probe(
        np.hstack([probe.hidden_weights for probe in probes]),
        np.concatenate([probe.hidden_bias for probe in probes]),
        (head / len(probes)).astype(np.float32),
    )
