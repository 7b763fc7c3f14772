"""Finding packs: those that ship with Ghostlight, and those that the user fitted. Light to import."""

import contextlib
from pathlib import Path

import msgspec

from ghostlight import paths
from ghostlight.engine.catalogue import Judge, Models, Surrogate
from ghostlight.errors import GhostlightError

DEFAULT_PACK = "smollm2-135m"
FORMAT = 2
MANIFEST = "pack.json"


class Manifest(msgspec.Struct, frozen=True):
    format: int
    description: str
    surrogate: Surrogate
    judge: Judge | None = None
    """Without one, the pack's judge is a probe on the unmodified surrogate."""


class PackInfo(Models, frozen=True, kw_only=True):
    name: str
    description: str


class _Versioned(msgspec.Struct):
    format: int


def read_pack(folder: Path) -> PackInfo:
    try:
        content = (folder / MANIFEST).read_bytes()
        if (found := msgspec.json.decode(content, type=_Versioned).format) > FORMAT:
            raise GhostlightError(f"the pack in {folder} has format {found}, which needs a newer Ghostlight")
        manifest = msgspec.json.decode(content, type=Manifest)
    except (OSError, msgspec.MsgspecError) as error:
        raise GhostlightError(f"the pack in {folder} is damaged: {error}") from error
    return PackInfo(manifest.surrogate, manifest.judge, folder, name=folder.name, description=manifest.description)


def shipped_pack() -> PackInfo:
    """The default one, even where a pack of the user's hides it."""
    return read_pack(paths.bundled("models") / DEFAULT_PACK)


def pack_folders() -> dict[str, Path]:
    """By name. A pack that the user fitted keeps its name even if a later release ships one called the same."""
    roots = (paths.bundled("models"), paths.user_packs())
    return {file.parent.name: file.parent for root in roots for file in sorted(root.glob(f"[!.]*/{MANIFEST}"))}


def available_packs() -> list[PackInfo]:
    """Those that can be used. One damaged pack does not hide the others."""
    packs = []
    for folder in pack_folders().values():
        with contextlib.suppress(GhostlightError):
            packs.append(read_pack(folder))
    return packs


def find_pack(name: str) -> PackInfo:
    folders = pack_folders()
    if name not in folders:
        raise GhostlightError(f"there is no pack named {name!r}: choose from {', '.join(folders)}")
    return read_pack(folders[name])
