"""The folders that the installer makes and reads: Ghostlight's own Python environment, and an offline bundle."""

import platform
import sys
from pathlib import Path


class Runtime:
    def __init__(self, home: Path) -> None:
        # The shell scripts put a Python of Ghostlight's own here too, in `python`.
        self.folder = home / "runtime"
        self.environment = self.folder / "environment"
        self.python = self.environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
        self.lock_file = self.folder / "install.lock"
        self.cache_note = self.folder / "created-pip-cache"
        """Names pip's cache, if there was none before Ghostlight came."""


class Bundle:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.wheels = folder / "wheels"
        self.engines = folder / "engines"
        self.surrogates = folder / "surrogates"
        self.platform_file = folder / "platform"
        self.python_file = folder / "python-version"
        """The shell scripts read it to choose a Python."""

    def wheel(self, name: str) -> Path:
        return next(self.wheels.glob(f"{name}-*.whl"))


def this_platform() -> str:
    """What a bundle's wheels are tied to, but for the Python version."""
    return f"{sys.platform} {platform.machine().lower()}"
