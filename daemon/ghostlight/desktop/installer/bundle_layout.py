"""The parts of an offline bundle, for the command that makes one and the installer that reads it."""

import platform
import sys
from dataclasses import dataclass
from pathlib import Path


def this_platform() -> str:
    """What a bundle's wheels are tied to, but for the Python version."""
    return f"{sys.platform} {platform.machine().lower()}"


def this_python() -> str:
    return "{}.{}".format(*sys.version_info[:2])


@dataclass(frozen=True)
class Bundle:
    folder: Path

    @property
    def wheels(self) -> Path:
        return self.folder / "wheels"

    @property
    def engines(self) -> Path:
        return self.folder / "engines"

    @property
    def surrogates(self) -> Path:
        return self.folder / "surrogates"

    @property
    def platform_file(self) -> Path:
        return self.folder / "platform"

    @property
    def python_file(self) -> Path:
        """The shell scripts read it to choose a Python."""
        return self.folder / "python-version"

    def wheel(self, name: str) -> Path:
        return next(self.wheels.glob(f"{name}-*.whl"))
