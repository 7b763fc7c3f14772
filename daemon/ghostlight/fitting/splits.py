"""Four disjoint parts of a corpus: fit, development, calibration and test. Groups are never divided."""

import random
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from ghostlight.errors import InputError
from ghostlight.fitting.corpus import Row

FILE = "split.json"


class Split(msgspec.Struct, forbid_unknown_fields=True):
    """Every source that is not held out is fitted on. A pack records those as `fit`."""

    calibration: list[str]
    fit: list[str] = []
    development: list[str] = []
    """For choosing among designs, and for weighing a trained judge's heads against each other."""
    test: list[str] = []
    unused: list[str] = []
    tested_shares: dict[str, float] = {}
    """Sources that the fit needs, with the share of their groups that it leaves out. These are reported apart."""
    test_generators: list[str] = []
    """Generators whose name starts with one of these stay out of the fit, in every source."""
    unfit_groups: list[str] = []
    """Groups that start with one of these stay out of the fit and the calibration."""

    def holds_out(self, generator: str | None) -> bool:
        return (generator or "").startswith(tuple(self.test_generators))

    def in_tested_share(self, row: Row) -> bool:
        return zlib.crc32(str(row.group).encode()) < 2**32 * self.tested_shares.get(row.source, 0)


class Parts(NamedTuple):
    fit: list[Row]
    development: list[Row]
    calibration: list[Row]
    test: list[Row]


def read_split(path: Path) -> Split:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Split)
    except (OSError, msgspec.MsgspecError) as error:
        raise InputError(f"{path}: {error}") from error


def draw_split(rows: Sequence[Row], seed: int) -> Split:
    """A quarter of the human sources calibrate. A fifth of each label's sources test, where there are enough."""
    shuffle = random.Random(seed).sample
    generated = {row.source for row in rows if row.label == "llm"}
    human = sorted({row.source for row in rows if row.label == "human"})
    if len(human) < 2:
        raise InputError("fitting needs human text from at least two sources, so that one can calibrate")
    # A source with both labels is worth more to the fit.
    human = sorted(shuffle(human, len(human)), key=lambda source: source in generated)
    calibrating = max(1, len(human) // 4)
    only_generated = sorted(generated.difference(human))
    test = human[calibrating : calibrating + len(human) // 5] + shuffle(only_generated, len(only_generated) // 5)
    return Split(calibration=human[:calibrating], test=test)


def with_development(rows: Sequence[Row], split: Split, seed: int) -> Split:
    """Unless the split has a development part, a sixth of each label's fit sources become one."""
    if split.development:
        return split
    fit = divide(rows, split).fit
    development: set[str] = set()
    for label in ("human", "llm"):
        sources = sorted({row.source for row in fit if row.label == label})
        if len(sources) < 2:
            raise InputError(f"training needs {label} text from more sources: one to fit on, and one for development")
        development.update(random.Random(seed).sample(sources, max(1, len(sources) // 6)))
    return msgspec.structs.replace(split, development=sorted(development))


def divide(rows: Sequence[Row], split: Split) -> Parts:
    """A group that sources of two parts share stays in the earlier part, and its other rows are dropped."""
    held_out = {*split.development, *split.calibration, *split.test, *split.unused}
    shared_out = {row.group for row in rows if split.in_tested_share(row)}
    taken: set[str | int] = set()

    def take(candidates: list[Row]) -> list[Row]:
        part = [row for row in candidates if row.group not in taken]
        taken.update(row.group for row in part)
        return part

    usable = [row for row in rows if not (row.evaluate_only or str(row.group).startswith(tuple(split.unfit_groups)))]
    fit = [row for row in usable if row.source not in held_out and not split.holds_out(row.generator)]
    return Parts(
        take([row for row in fit if row.group not in shared_out]),
        take([row for row in usable if row.source in split.development]),
        take([row for row in usable if row.source in split.calibration and row.label == "human"]),
        take([row for row in rows if row.source in split.test or split.in_tested_share(row)]),
    )


def with_fit_sources(split: Split, parts: Parts) -> Split:
    return msgspec.structs.replace(split, fit=sorted({row.source for row in parts.fit}))


def also_fitted_on(split: Split, sources: Iterable[str]) -> Split:
    """For a pack that goes on from another: what either was fitted on is not unseen."""
    return msgspec.structs.replace(split, fit=sorted({*split.fit, *sources}))


def unseen(rows: Sequence[Row], split: Split) -> list[Row]:
    """What a pack can be tested on: its split's test sources, and every source that is new to it."""
    new = {row.source for row in rows}.difference(split.fit, split.development, split.calibration, split.unused)
    return divide(rows, msgspec.structs.replace(split, test=sorted(new))).test
