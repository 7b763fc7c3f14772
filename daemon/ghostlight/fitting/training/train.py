"""From a labelled corpus to a pack with a trained judge."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from ghostlight.download import sha256_of
from ghostlight.engine.catalogue import JUDGE_FILE, Judge, Surrogate
from ghostlight.engine.judging import read_heads
from ghostlight.fitting.examples import mining_chances
from ghostlight.fitting.first_stage import Lessons
from ghostlight.fitting.progress import Track
from ghostlight.fitting.training.network import Network
from ghostlight.fitting.training.samples import CROP_WORDS
from ghostlight.fitting.training.trainer import Stage, Trainer
from ghostlight.packs import PackInfo
from ghostlight.storage import replacing

RANK = 24
FIRST_RATE, SECOND_RATE = 1.2e-3, 8e-4
ROUNDED_SHARE = 0.4
"""Of the blocks. These ship as Q4_0, which is the fastest. The rest ship as Q8_0, whose rounding does not show."""


@dataclass(frozen=True)
class Recipe:
    blocks: int
    passages: int
    mined_passages: int
    seed: int
    start: PackInfo | None = None
    """A pack whose judge is trained on."""

    @property
    def exits(self) -> tuple[int, ...]:
        return tuple(sorted({min(2, self.blocks), *range(4, self.blocks, 4), self.blocks}))

    @property
    def quantisations(self) -> tuple[str, ...]:
        return tuple("Q4_0" if block < int(ROUNDED_SHARE * self.blocks) else "Q8_0" for block in range(self.blocks))


def work_folder(lessons: Lessons, surrogate: Surrogate, recipe: Recipe, parent: Path) -> Path:
    """Named by all that the training depends on, so that only the same run resumes from it."""
    identity = hashlib.sha256(repr((surrogate.name, recipe)).encode())
    for example in lessons.examples:
        identity.update(f"{example.generated} {example.text}".encode())
    return parent / f"training-{identity.hexdigest()[:16]}"


def train_judge(lessons: Lessons, checkpoint: Path, recipe: Recipe, work: Path, track: Track) -> Judge:
    """Leaves JUDGE_FILE in `work`."""
    torch.manual_seed(recipe.seed)
    network = Network(checkpoint, recipe.exits, RANK)
    trainer = Trainer(network, checkpoint, recipe.seed, track)
    long_enough = np.flatnonzero([example.words >= CROP_WORDS[0] for example in lessons.examples])
    examples = [lessons.examples[one] for one in long_enough]
    chances = mining_chances(lessons.examples, lessons.weights, lessons.unseen_scores)[long_enough]

    heads = {}
    if recipe.start and recipe.start.judge:
        with np.load(recipe.start.folder / JUDGE_FILE, allow_pickle=False) as adapter:
            network.adopt(adapter)
        heads = dict(zip(recipe.start.judge.exits, read_heads(recipe.start), strict=True))
    trainer.standardise_heads(examples, chances)
    for depth, head in zip(network.exits, network.heads, strict=True):
        if depth in heads:
            head.unfold(torch.from_numpy(heads[depth]).to(head.centre.device))

    trainer.run(Stage("Training every block", recipe.passages, FIRST_RATE, False), examples, chances, work / "first.pt")
    rounded = [kind for kind in recipe.quantisations if kind == "Q4_0"]
    network.freeze_rounded(rounded)
    mining = Stage("Training on mined passages", recipe.mined_passages, SECOND_RATE, True)
    trainer.run(mining, examples, chances, work / "second.pt")
    if len(rounded) >= recipe.exits[0]:
        trainer.refit_heads(examples, chances, len(rounded), 2 * recipe.mined_passages // 3)
    return save_judge(network, recipe, work)


def save_judge(network: Network, recipe: Recipe, folder: Path) -> Judge:
    heads = torch.stack([head.folded() for head in network.heads]).detach().cpu().numpy()
    with replacing(folder / JUDGE_FILE) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, heads=heads, **network.adapter())
    return Judge(recipe.exits, recipe.quantisations, sha256_of(folder / JUDGE_FILE))
