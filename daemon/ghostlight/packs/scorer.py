"""A pack's fitted weights, applied to one passage."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from ghostlight.engine.install import verify_judge_file
from ghostlight.engine.reading import Bounds, Floats, WholePass, settling_exit
from ghostlight.errors import GhostlightError
from ghostlight.methods import repreguard, spot
from ghostlight.methods.ied import EntropyDetector
from ghostlight.packs import ngrams
from ghostlight.packs.calibration import Calibration, fuse
from ghostlight.packs.manifest import MANIFEST, PackInfo
from ghostlight.packs.probe import Probe
from ghostlight.packs.rules import Rules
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


@dataclass(frozen=True, slots=True)
class Lead:
    """What is known of a passage before a model reads it."""

    first_stage: float
    words: int
    in_company: bool = False


@dataclass(frozen=True)
class Scorer:
    rules: Rules
    ngram_weights: NDArray[np.float16]
    probe: Probe | None
    """A pack with a trained judge has none."""
    methods: Methods
    calibration: Calibration

    @cached_property
    def _hasher(self) -> ngrams.Hasher:
        return ngrams.Hasher(self.rules.function_words)

    def first_stage(self, text: str) -> float:
        return self._hasher.score(text, self.ngram_weights)

    def estimate(self, first_stage: float, words: int) -> float:
        return fuse([first_stage], words, self.calibration.estimate)

    def probe_logit(self, states: Floats) -> float:
        if not self.probe or states.size != self.probe.centre.size:
            raise _other_model()
        return self.probe.score(states)

    def bounds(self, lead: Lead) -> Bounds:
        """For each early exit, the logits between which this passage has to go on."""
        bounds = []
        for number, early in enumerate(self.calibration.exits):
            offset = self.score_of([0] * (number + 1), lead)
            slope = max(self.score_of([1] * (number + 1), lead) - offset, 1e-6)
            accept = early.accept_in_company if lead.in_company else early.accept
            bounds.append(((early.clear - offset) / slope, (accept - offset) / slope))
        return tuple(bounds)

    def score(self, logits: Sequence[float], lead: Lead) -> float | None:
        """At the first exit that settles the passage, or None if its logits end before one does."""
        reached = settling_exit(logits, self.bounds(lead))
        return None if reached is None else self.score_of(logits[: reached + 1], lead)

    def score_of(self, logits: Sequence[float], lead: Lead) -> float:
        """For a pass that ended after these. An early exit weighs its own logit, and the last one weighs them all."""
        exits = self.calibration.exits
        if len(logits) <= len(exits):
            return fuse([lead.first_stage, logits[-1]], lead.words, exits[len(logits) - 1].fusion)
        return fuse([lead.first_stage, *logits], lead.words, self.calibration.fusion)

    def save(self, folder: Path) -> None:
        arrays: dict[str, Any] = {"ngrams": self.ngram_weights, "directions": self.methods.directions}
        for name, part in (("probe", self.probe), ("ied", self.methods.ied), ("iegd", self.methods.iegd)):
            arrays.update((f"{name}.{key}", array) for key, array in (_arrays(part) if part else ()))
        np.savez_compressed(folder / WEIGHTS, **arrays)
        (folder / CALIBRATION).write_bytes(msgspec.json.encode(self.calibration) + b"\n")

    @classmethod
    def load(cls, pack: PackInfo) -> Self:
        verify_judge_file(pack)
        folder = pack.folder
        try:
            rules = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Rules)
            calibration = msgspec.json.decode((folder / CALIBRATION).read_bytes(), type=Calibration)
            if len(calibration.exits) != (len(pack.judge.exits) - 1 if pack.judge else 0):
                raise ValueError(f"{CALIBRATION} was made for another judge")
            with np.load(folder / WEIGHTS, allow_pickle=False) as arrays:
                entropy_detectors = (_part(EntropyDetector, name, arrays) for name in ("ied", "iegd"))
                methods = Methods(arrays["directions"], *entropy_detectors)
                probe = None if pack.judge else _part(Probe, "probe", arrays)
                return cls(rules, arrays["ngrams"], probe, methods, calibration)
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
