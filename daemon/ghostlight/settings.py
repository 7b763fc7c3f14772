"""What the user has chosen. Only values that differ from the defaults are stored."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from ghostlight import paths
from ghostlight.devices import DeviceSetting
from ghostlight.errors import GhostlightError
from ghostlight.packs import DEFAULT_PACK
from ghostlight.results import Sensitivity
from ghostlight.storage import locked, write_atomically

logger = logging.getLogger(__name__)


class Settings(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="format", tag=1):
    pack: str = DEFAULT_PACK
    port: Annotated[int, Meta(ge=1024, le=65535)] | None = None
    """None leaves the choice to the daemon."""
    idle_unload_seconds: Annotated[int, Meta(ge=0, le=1_000_000)] = 300
    """0 keeps the model loaded."""
    sensitivity: Sensitivity = "standard"
    """For the command line and the tray. The extension has its own."""
    device: DeviceSetting = "auto"
    """`auto` takes the device that set-up found fastest."""


def file() -> Path:
    return paths.home() / "settings.json"


def lock_file() -> Path:
    return paths.home() / "settings.lock"


def read() -> Settings:
    """Raises GhostlightError if the file is damaged, or of another format."""
    try:
        return msgspec.json.decode(file().read_bytes(), type=Settings)
    except FileNotFoundError:
        return Settings()
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise GhostlightError(f"cannot read the settings in {file()} ({cause}): mend or delete that file") from error


def load(warn: Callable[[str], None] = logger.warning) -> Settings:
    """The settings, or a warning and the defaults if the file is damaged."""
    try:
        return read()
    except GhostlightError as error:
        warn(f"{error}. The defaults apply until then.")
        return Settings()


def update(**changes: object) -> Settings:
    """Validate and store changes. A damaged file is left as it is."""
    with locked(lock_file()):
        try:
            changed = msgspec.convert(msgspec.structs.asdict(read()) | changes, Settings, strict=False)
        except msgspec.ValidationError as error:
            raise GhostlightError(f"cannot set {', '.join(changes)}: {error}") from error
        write_atomically(file(), msgspec.json.format(msgspec.json.encode(changed)) + b"\n")
    return changed
