"""The surrogates that Ghostlight can fetch, each pinned by revision and hash, and the judges built from them."""

import hashlib
from pathlib import Path

from msgspec import Struct

from ghostlight import paths
from ghostlight.errors import GhostlightError


class Checkpoint(Struct, frozen=True):
    repository: str
    revision: str
    sha256: dict[str, str]


class Surrogate(Struct, frozen=True, omit_defaults=True):
    """A catalogue model at one quantisation, or the user's own GGUF with the hash that it had when fitted."""

    name: str
    quantisation: str = ""
    gguf: str = ""
    sha256: str = ""

    @property
    def path(self) -> Path:
        return Path(self.gguf) if self.gguf else paths.surrogates() / f"{self.name}.{self.quantisation}.gguf"


class Judge(Struct, frozen=True):
    """A LoRA on the surrogate's first blocks, and a head after each of `exits` blocks. Both are in JUDGE_FILE."""

    exits: tuple[int, ...]
    quantisations: tuple[str, ...]
    """Of each block, once the LoRA is merged into it."""
    sha256: str


JUDGE_FILE = "judge.npz"


class Models(Struct, frozen=True):
    """What a pack needs the engine to run."""

    surrogate: Surrogate
    judge: Judge | None = None
    folder: Path = Path()
    """Holds JUDGE_FILE."""

    @property
    def judge_path(self) -> Path:
        """Named by its contents, so that a retrained pack never meets the GGUF of the one before."""
        identity = hashlib.sha256(repr((self.surrogate.name, self.judge)).encode()).hexdigest()
        return paths.surrogates() / f"judge-{identity[:16]}.gguf"


QUANTISATIONS = ("Q4_0", "Q8_0", "BF16")

_SMOLLM2_TOKENIZER = "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"


def _smollm2(name: str, revision: str, config: str, weights: str) -> Checkpoint:
    hashes = {"config.json": config, "tokenizer.json": _SMOLLM2_TOKENIZER, "model.safetensors": weights}
    return Checkpoint(f"HuggingFaceTB/{name}", revision, hashes)


CHECKPOINTS = {
    "smollm2-135m-instruct": _smollm2(
        "SmolLM2-135M-Instruct",
        revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
        config="8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
        weights="5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
    ),
    "smollm2-135m": _smollm2(
        "SmolLM2-135M",
        revision="93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
        config="1d556eab73b69c7f11f64c557a2f9c6f440bd4c6b89bb2584a6b498c92603843",
        weights="80521b40281d6ce74e35c9282c22539e75aa0ac8578892b2a59955ef78d55da1",
    ),
    "smollm2-360m-instruct": _smollm2(
        "SmolLM2-360M-Instruct",
        revision="a10cc1512eabd3dde888204e902eca88bddb4951",
        config="224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee",
        weights="e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
    ),
}

DEFAULT_SURROGATE = Surrogate("smollm2-135m-instruct", "Q4_0")


def checkpoint_of(surrogate: Surrogate) -> Checkpoint:
    if surrogate.name not in CHECKPOINTS or surrogate.quantisation not in QUANTISATIONS:
        raise GhostlightError(
            f"unknown surrogate {surrogate.name} {surrogate.quantisation}: "
            f"the catalogue has {', '.join(CHECKPOINTS)}, each as {', '.join(QUANTISATIONS)}"
        )
    return CHECKPOINTS[surrogate.name]
