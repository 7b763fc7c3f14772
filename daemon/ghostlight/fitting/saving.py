"""Writing a pack."""

import shutil
import tempfile
from pathlib import Path

import msgspec

from ghostlight.engine.catalogue import JUDGE_FILE
from ghostlight.errors import GhostlightError
from ghostlight.fitting import splits
from ghostlight.packs import PackInfo
from ghostlight.packs.manifest import FORMAT, MANIFEST, Manifest
from ghostlight.packs.scorer import Scorer


def save_pack(pack: PackInfo, scorer: Scorer, split: splits.Split, folder: Path) -> None:
    """The folder is swapped whole: new weights must never meet an old calibration. Other files in it are kept."""
    manifest = msgspec.structs.asdict(Manifest(FORMAT, pack.description, pack.surrogate, pack.judge))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        work = Path(tempfile.mkdtemp(prefix=".", dir=folder.parent))
        draft = shutil.copytree(folder, work / "new", ignore=shutil.ignore_patterns(JUDGE_FILE))
        scorer.save(draft)
        if pack.judge:
            shutil.copyfile(pack.folder / JUDGE_FILE, draft / JUDGE_FILE)
        for name, content in ((MANIFEST, manifest | msgspec.structs.asdict(scorer.rules)), (splits.FILE, split)):
            (draft / name).write_bytes(msgspec.json.format(msgspec.json.encode(content)) + b"\n")
        folder.rename(work / "old")
        draft.rename(folder)
        shutil.rmtree(work)
    except OSError as error:
        raise GhostlightError(f"cannot write {folder}: {error}") from error
