"""Writing a fitted pack."""

import shutil
import tempfile
from pathlib import Path

import msgspec

from ghostlight import packs
from ghostlight.errors import GhostlightError
from ghostlight.fitting import splits
from ghostlight.packs.scorer import Scorer


def save_pack(pack: packs.PackInfo, scorer: Scorer, split: splits.Split) -> None:
    """The folder is swapped whole: new weights must never meet an old calibration. Other files in it are kept."""
    manifest = packs.manifest.Manifest(packs.manifest.FORMAT, pack.description, pack.surrogate)
    try:
        pack.folder.mkdir(parents=True, exist_ok=True)
        work = Path(tempfile.mkdtemp(prefix=".", dir=pack.folder.parent))
        draft = shutil.copytree(pack.folder, work / "new")
        scorer.save(draft)
        for name, content in ((packs.manifest.MANIFEST, manifest), (splits.FILE, split)):
            (draft / name).write_bytes(msgspec.json.format(msgspec.json.encode(content)) + b"\n")
        pack.folder.rename(work / "old")
        draft.rename(pack.folder)
        shutil.rmtree(work)
    except OSError as error:
        raise GhostlightError(f"cannot write {pack.folder}: {error}") from error
