"""Getting a pack's GGUF files onto this computer: the surrogate, and the judge that is built from the same weights."""

import os
import shutil
from pathlib import Path

from ghostlight import paths
from ghostlight.download import OnProgress, download, sha256_of
from ghostlight.engine.catalogue import JUDGE_FILE, Checkpoint, Models, Surrogate, checkpoint_of
from ghostlight.errors import GhostlightError
from ghostlight.storage import replacing, write_atomically


def is_installed(models: Models) -> bool:
    return all(path.exists() for path in _gguf_files(models))


def install_pack(models: Models, on_progress: OnProgress | None = None, checkpoint: Path | None = None) -> list[Path]:
    """Download, check and convert what is not there and whole, and return the files.

    `checkpoint` is a folder in which the download is kept.
    """
    if models.surrogate.gguf:
        verify_pack(models)
        return [models.surrogate.path]
    from filelock import FileLock

    folder = paths.surrogates()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "install.lock"):
            if missing := [path for path in _gguf_files(models) if not (path.exists() and _is_whole(path))]:
                _build(models, missing, on_progress, checkpoint)
    except OSError as error:
        raise GhostlightError(f"cannot write to {folder}: {error.strerror or error}") from error
    return [file for path in _gguf_files(models) for file in (path, _hash_file(path))]


def verify_pack(models: Models) -> None:
    """Fitted weights mean nothing on another model, so a changed file must never be scored with."""
    verify_surrogate(models.surrogate, models.surrogate.path)
    if models.judge:
        verify_judge(models, models.judge_path)


def verify_surrogate(surrogate: Surrogate, path: Path) -> None:
    if not surrogate.gguf:
        _verify_built(path)
    elif not path.exists():
        raise GhostlightError(f"the model {path} is missing: put it back, or fit a new pack")
    elif sha256_of(path) != surrogate.sha256:
        raise GhostlightError(f"{path} is not the model that this pack was fitted on: fit a new pack for it")


def verify_judge(models: Models, path: Path) -> None:
    verify_judge_file(models)
    _verify_built(path)


def verify_judge_file(models: Models) -> None:
    file = models.folder / JUDGE_FILE
    if models.judge and not (file.exists() and sha256_of(file) == models.judge.sha256):
        raise GhostlightError(f"the pack in {models.folder} is damaged: {JUDGE_FILE} is missing or has changed")


def fetch_checkpoint(checkpoint: Checkpoint, folder: Path, on_progress: OnProgress | None = None) -> None:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    for name, sha256 in checkpoint.sha256.items():
        url = f"{hub}/{checkpoint.repository}/resolve/{checkpoint.revision}/{name}"
        download(url, folder / name, sha256, on_progress if name.endswith(".safetensors") else None)


def _gguf_files(models: Models) -> list[Path]:
    return [models.surrogate.path, *([models.judge_path] if models.judge else [])]


def _build(models: Models, missing: list[Path], on_progress: OnProgress | None, checkpoint: Path | None) -> None:
    import numpy as np

    from ghostlight.engine.convert import convert, convert_judge

    surrogate = models.surrogate
    verify_judge_file(models)
    # A killed set-up leaves its drafts behind, and the lock says that nobody is writing them now.
    for abandoned in paths.surrogates().glob(".*.part"):
        abandoned.unlink()
    downloads = checkpoint or surrogate.path.with_suffix(".download")
    fetch_checkpoint(checkpoint_of(surrogate), downloads, on_progress)
    for path in missing:
        with replacing(path) as draft:
            if models.judge and path == models.judge_path:
                with np.load(models.folder / JUDGE_FILE, allow_pickle=False) as adapter:
                    convert_judge(downloads, draft, adapter, models.judge.quantisations)
            else:
                convert(downloads, draft, surrogate.quantisation)
            write_atomically(_hash_file(path), sha256_of(draft).encode())
    if not checkpoint:
        shutil.rmtree(downloads)


def _verify_built(path: Path) -> None:
    if not path.exists():
        raise GhostlightError(f"the model {path} is missing: run `ghostlight setup`")
    if not _is_whole(path):
        raise GhostlightError(
            f"{path} is not the model that this pack was fitted on: run `ghostlight setup` to fetch it again"
        )


def _hash_file(path: Path) -> Path:
    return path.with_suffix(".sha256")


def _is_whole(path: Path) -> bool:
    return _hash_file(path).exists() and sha256_of(path).encode() == _hash_file(path).read_bytes()
