"""What `ghostlight check` prints and writes. Each document is written as it is answered, and then forgotten."""

import os
import sys
from collections import Counter
from typing import Protocol

import click

from ghostlight.checking.records import CheckedPassage
from ghostlight.checking.session import Answer
from ghostlight.errors import GhostlightError
from ghostlight.results import Verdict
from ghostlight.wording import LABELS

CAVEAT = 'A mark is evidence, not proof. "No sign" does not show that a person wrote the text.'
METHODS = {
    "spot": ("SPOT", "How far the words depart from what a model would have chosen. Generated text scores lower."),
    "repreguard": (
        "RepreGuard",
        "How far the model's inner state leans toward generated text. Generated text scores higher.",
    ),
    "ied": ("IED", "How rare and common words follow each other. Above 0.5 leans generated."),
    "iegd": ("IEGD", "As IED, by how much information each word adds."),
}
"""Each published method's name, and what it measures."""


class Report(Protocol):
    def add(self, answer: Answer) -> None: ...

    def finish(self) -> None: ...


def require_output() -> None:
    if sys.stdout is None:
        raise GhostlightError("standard output is closed: send it to a file or to the null device instead")


def write(output: str | bytes) -> None:
    click.echo(output, nl=False, color=False if os.environ.get("NO_COLOR") else None)


def tally(verdicts: Counter[Verdict]) -> str:
    counts = (f"{verdicts[verdict]:,} {label}" for verdict, label in LABELS.items() if verdicts[verdict])
    return f"{verdicts.total():,} document{'s' * (verdicts.total() != 1)}: {', '.join(counts)}."


def figures(passage: CheckedPassage) -> str:
    """Its score, and the published methods' where it has them."""
    if passage.score is None:
        return ""
    methods = (f"{name} {getattr(passage.scores, key):#.3g}" for key, (name, _) in METHODS.items() if passage.scores)
    return ", ".join([f"Score {passage.score:.1f}", *methods])
