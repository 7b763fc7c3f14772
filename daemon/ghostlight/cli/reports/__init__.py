"""What `ghostlight check` prints. Each document is printed as it is answered, and then forgotten."""

from collections.abc import Sequence
from typing import Protocol

from ghostlight.text.inputs import Item
from ghostlight.verdict.results import PassageResult


class Report(Protocol):
    def add(self, item: Item, results: Sequence[PassageResult]) -> None: ...

    def finish(self) -> None: ...
