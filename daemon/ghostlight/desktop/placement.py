"""What Ghostlight puts outside its home, described as data so that it can be placed, checked and removed."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ghostlight import paths
from ghostlight.desktop import registry
from ghostlight.errors import GhostlightError
from ghostlight.storage import replacing


@dataclass(frozen=True)
class Account:
    """The user's side of the operating system. `system` is a value of `sys.platform`."""

    system: str
    home: Path
    config: Path

    @classmethod
    def current(cls) -> "Account":
        return cls(sys.platform, Path.home(), Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"))


@dataclass(frozen=True)
class File:
    path: Path
    content: bytes
    executable: bool = False

    def is_placed(self) -> bool:
        try:
            return self.path.read_bytes() == self.content
        except OSError:
            return False

    def place(self) -> None:
        with replacing(self.path) as draft:
            draft.write_bytes(self.content)
            draft.chmod(0o755 if self.executable else 0o644)

    def remove(self) -> None:
        """Take the file away with the folders that it leaves empty, unless another installation has claimed it."""
        if not self.is_placed():
            return
        try:
            self.path.unlink()
        except OSError as error:
            raise GhostlightError(f"cannot remove {self.path}: {error.strerror}") from error
        remove_empty_folders(self.path.parent)


@dataclass(frozen=True)
class RegistryValue:
    """A string under HKEY_CURRENT_USER. The empty name is a key's default value."""

    key: str
    name: str
    value: str

    def is_placed(self) -> bool:
        return registry.read(self.key, self.name) == self.value

    def place(self) -> None:
        registry.write(self.key, self.name, self.value)

    def remove(self) -> None:
        if self.is_placed():
            registry.delete(self.key, self.name)


Entry = File | RegistryValue


def remove_empty_folders(folder: Path) -> None:
    """Remove the folder and its parents for as long as they are empty, and within the user's home or Ghostlight's."""
    with suppress(OSError):
        while folder != Path.home() and (folder.is_relative_to(Path.home()) or folder.is_relative_to(paths.home())):
            folder.rmdir()
            folder = folder.parent
