"""What `ghostlight check` prints. Each document is printed as it is answered, and then forgotten."""

import os
from collections.abc import Sequence
from typing import Protocol

import click

from ghostlight.errors import GhostlightError
from ghostlight.readers.inputs import Item
from ghostlight.results import PassageResult


class Report(Protocol):
    def add(self, item: Item, results: Sequence[PassageResult]) -> None: ...

    def finish(self) -> None: ...


def write(output: str | bytes) -> None:
    try:
        click.echo(output, nl=False, color=False if os.environ.get("NO_COLOR") else None)
    except BrokenPipeError:
        raise  # Click ends quietly on it.
    except OSError as error:
        raise GhostlightError(f"cannot write the report: {error.strerror}") from error
