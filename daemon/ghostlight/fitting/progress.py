"""How long work reports its progress, without knowing about terminals."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Track(Protocol):
    def __call__(self, items: Iterable[Item], description: str, total: int, /) -> Iterable[Item]: ...
