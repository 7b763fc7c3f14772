"""A pack's fitted weights, applied to one passage."""

import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from ghostlight.engine.reading import Floats, WholePass
from ghostlight.errors import GhostlightError
from ghostlight.methods import repreguard, spot
from ghostlight.methods.ied import EntropyDetector
from ghostlight.packs import ngrams
from ghostlight.packs.calibration import Calibration
from ghostlight.packs.fusion import fuse
from ghostlight.packs.probe import Probe
from ghostlight.results import Scores

WEIGHTS = "weights.npz"
CALIBRATION = "calibration.json"

Part = TypeVar("Part", Probe, EntropyDetector)


@dataclass(frozen=True)
class Methods:
    """The three papers' methods."""

    directions: Floats
    ied: EntropyDetector
    iegd: EntropyDetector

    def scores(self, text: str, whole: WholePass) -> Scores:
        if whole.layer_means.shape != self.directions.shape:
            raise _other_model()
        return Scores(
            spot=spot.originality(whole.ranks, whole.vocabulary_size),
            repreguard=repreguard.represcore(whole.layer_means, self.directions),
            ied=self.ied.score(text),
            iegd=self.iegd.score(text),
        )


@dataclass(frozen=True)
class Scorer:
    ngram_weights: NDArray[np.float16]
    probe: Probe
    methods: Methods
    calibration: Calibration

    def first_stage(self, text: str) -> float:
        return ngrams.score(text, self.ngram_weights)

    def estimate(self, first_stage: float, words: int) -> float:
        return fuse([first_stage], words, self.calibration.estimate)

    def score(self, first_stage: float, states: Floats, words: int) -> float:
        if states.size != self.probe.centre.size:
            raise _other_model()
        return fuse([first_stage, self.probe.score(states)], words, self.calibration.fusion)

    def save(self, folder: Path) -> None:
        arrays: dict[str, Any] = {"ngrams": self.ngram_weights, "directions": self.methods.directions}
        for name, part in (("probe", self.probe), ("ied", self.methods.ied), ("iegd", self.methods.iegd)):
            arrays.update((f"{name}.{key}", array) for key, array in _arrays(part))
        np.savez_compressed(folder / WEIGHTS, **arrays)
        (folder / CALIBRATION).write_bytes(msgspec.json.encode(self.calibration) + b"\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            calibration = msgspec.json.decode((folder / CALIBRATION).read_bytes(), type=Calibration)
            with np.load(folder / WEIGHTS, allow_pickle=False) as arrays:
                entropy_detectors = (_part(EntropyDetector, name, arrays) for name in ("ied", "iegd"))
                methods = Methods(arrays["directions"], *entropy_detectors)
                return cls(arrays["ngrams"], _part(Probe, "probe", arrays), methods, calibration)
        except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
            raise GhostlightError(f"the pack in {folder} is damaged: {error}") from error


def _part(shape: type[Part], name: str, arrays: Any) -> Part:  # noqa: ANN401
    stored = (arrays[f"{name}.{field.name}"] for field in fields(shape))
    return shape(*(array.astype(np.float32) if array.dtype == np.float16 else array for array in stored))


def _arrays(part: Probe | EntropyDetector) -> Iterator[tuple[str, Floats]]:
    """In half precision where that loses nothing."""
    for field in fields(part):
        array = getattr(part, field.name)
        is_exact = array.dtype == np.float32 and np.array_equal(array.astype(np.float16), array)
        yield field.name, array.astype(np.float16) if is_exact else array


def _other_model() -> GhostlightError:
    return GhostlightError("this pack's weights were fitted on another model than the one that its pack.json names")
