"""The folder in Ghostlight's home that holds its own Python environment."""

import os
import subprocess
import sys
import venv
from dataclasses import dataclass
from pathlib import Path

from ghostlight.desktop.installer.packages import pip
from ghostlight.errors import GhostlightError
from ghostlight.storage import write_atomically

IDENTITY = "import os, pip, sys; print(ascii((os.path.realpath(sys.base_prefix), sys.version_info[:2])))"


@dataclass(frozen=True)
class Runtime:
    home: Path
    system: str = sys.platform

    @property
    def folder(self) -> Path:
        """The shell scripts put a Python of Ghostlight's own here too, in `python`."""
        return self.home / "runtime"

    @property
    def environment(self) -> Path:
        return self.folder / "environment"

    @property
    def python(self) -> Path:
        return self.environment / ("Scripts/python.exe" if self.system == "win32" else "bin/python")

    @property
    def lock_file(self) -> Path:
        return self.folder / "install.lock"

    @property
    def _cache_note(self) -> Path:
        return self.folder / "created-pip-cache"

    def caches_created(self) -> list[Path]:
        """pip's cache, if there was none before Ghostlight came."""
        noted = self._cache_note.read_text(encoding="utf-8") if self._cache_note.exists() else ""
        return [Path(noted)] if noted else []

    def is_current(self) -> bool:
        """Whether the environment is whole, and was made from the Python that runs now."""
        return self._ask("-c", IDENTITY) == ascii((os.path.realpath(sys.base_prefix), sys.version_info[:2]))

    def create(self, pip_wheel: Path | None) -> None:
        """A wheel of pip spares the need for `ensurepip`, which Debian and Ubuntu package apart from Python."""
        try:
            venv.create(self.environment, clear=True, symlinks=self.system != "win32", with_pip=pip_wheel is None)
            if pip_wheel:
                variables = {"PYTHONPATH": str(pip_wheel)}
                pip(self.python, "install pip", "install", "--no-index", "-I", pip_wheel, variables=variables)
        except subprocess.CalledProcessError as error:
            cause = error.output.decode(errors="replace").strip().rpartition("\n")[2]
            raise GhostlightError(f"cannot make a Python environment in {self.environment}: {cause}") from error
        cache = self._ask("-m", "pip", "cache", "dir")
        if cache and not Path(cache).exists():
            write_atomically(self._cache_note, cache.encode())

    def stop_daemon(self) -> None:
        self._ask("-m", "ghostlight", "quit")

    def _ask(self, *arguments: str) -> str | None:
        """What the environment's Python prints, or None if it fails."""
        try:
            command: list[str | Path] = [self.python, "-P", "-X", "utf8", *arguments]
            return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout.strip()
        except (OSError, subprocess.CalledProcessError):
            return None
