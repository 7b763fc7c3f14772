"""Getting a surrogate's GGUF onto this computer."""

import os
import shutil
from pathlib import Path

from ghostlight.download import OnProgress, download, sha256_of
from ghostlight.engine.catalogue import Checkpoint, Surrogate, checkpoint_of
from ghostlight.errors import GhostlightError
from ghostlight.storage import replacing, write_atomically


def is_installed(surrogate: Surrogate) -> bool:
    return surrogate.path.exists()


def install(surrogate: Surrogate, on_progress: OnProgress | None = None) -> list[Path]:
    """Download, check and convert the surrogate unless it is there and whole. Returns its files."""
    if surrogate.gguf:
        verify(surrogate, surrogate.path)
        return [surrogate.path]
    from filelock import FileLock

    checkpoint = checkpoint_of(surrogate)
    folder = surrogate.path.parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "install.lock"):
            if not (is_installed(surrogate) and _is_whole(surrogate, surrogate.path)):
                _build(surrogate, checkpoint, on_progress)
    except OSError as error:
        raise GhostlightError(f"cannot write to {folder}: {error.strerror or error}") from error
    return [surrogate.path, _hash_file(surrogate.path)]


def verify(surrogate: Surrogate, path: Path) -> None:
    """Fitted weights mean nothing on another model, so a changed file must never be scored with."""
    if not path.exists():
        remedy = "put it back, or fit a new pack" if surrogate.gguf else "run `ghostlight setup`"
        raise GhostlightError(f"the model {path} is missing: {remedy}")
    if not _is_whole(surrogate, path):
        remedy = "fit a new pack for it" if surrogate.gguf else "run `ghostlight setup` to fetch it again"
        raise GhostlightError(f"{path} is not the model that this pack was fitted on: {remedy}")


def fetch_checkpoint(checkpoint: Checkpoint, folder: Path, on_progress: OnProgress | None = None) -> None:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    for name, sha256 in checkpoint.sha256.items():
        url = f"{hub}/{checkpoint.repository}/resolve/{checkpoint.revision}/{name}"
        download(url, folder / name, sha256, on_progress if name.endswith(".safetensors") else None)


def _build(surrogate: Surrogate, checkpoint: Checkpoint, on_progress: OnProgress | None) -> None:
    from ghostlight.engine.convert import convert

    # A killed set-up leaves its drafts behind, and the lock says that nobody is writing them now.
    for abandoned in surrogate.path.parent.rglob(".*.part"):
        abandoned.unlink()
    downloads = surrogate.path.with_suffix(".download")
    fetch_checkpoint(checkpoint, downloads, on_progress)
    with replacing(surrogate.path) as draft:
        convert(downloads, draft, surrogate.quantisation)
        write_atomically(_hash_file(surrogate.path), sha256_of(draft).encode())
    shutil.rmtree(downloads)


def _hash_file(path: Path) -> Path:
    return path.with_suffix(".sha256")


def _is_whole(surrogate: Surrogate, path: Path) -> bool:
    if surrogate.gguf:
        return sha256_of(path) == surrogate.sha256
    return _hash_file(path).exists() and sha256_of(path).encode() == _hash_file(path).read_bytes()
