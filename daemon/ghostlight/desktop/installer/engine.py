"""Installs the best build of llama-cpp-python that runs here. Each is tried out before it replaces the last."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ghostlight.desktop.installer.engine_wheels import EngineWheels, gpu_toolkit
from ghostlight.desktop.installer.hardware import ENGINE_CHOICES, Hardware
from ghostlight.desktop.installer.packages import PipError, install_wheel, pip
from ghostlight.desktop.installer.probe import Abilities, probe
from ghostlight.errors import EngineError
from ghostlight.storage import write_atomically

RECORD_NAME = "engine.json"
RECORD_FORMAT = 1


@dataclass(frozen=True)
class Attempt:
    name: str
    gpu: bool
    fetch: Callable[[Path], Path]


@dataclass(frozen=True)
class EngineInstaller:
    wheels: EngineWheels
    hardware: Hardware
    home: Path
    may_compile: bool = True

    def is_settled(self) -> bool:
        """Whether the installed build works, and no better one is worth looking for."""
        installed = self._installed()
        if installed is None:
            return False
        already_searched = self._record().get("offered") == self.hardware.gpu_builds()
        return already_searched or installed.gpu or not (installed.slow or self.hardware.gpu_builds())

    def install(self, choice: str | None = None) -> None:
        """`choice` is one of ENGINE_CHOICES. None repeats the last one."""
        remembered = self._record().get("choice")
        choice = choice or (str(remembered) if remembered in ENGINE_CHOICES else "auto")
        installed = self._installed() if choice == "auto" else None
        attempts = [attempt for attempt in self._attempts(choice) if attempt.gpu or installed is None or installed.slow]
        with tempfile.TemporaryDirectory(prefix="ghostlight-engine-") as scratch:
            wheel = self._first_that_runs(attempts, Path(scratch))
            if wheel:
                install_wheel(self.wheels.python, "install the engine", wheel)
            elif installed:
                print("The installed engine stays.", flush=True)
            else:
                raise EngineError("no build of the engine could be installed, for the reasons above")
        record = {"format": RECORD_FORMAT, "choice": choice, "offered": self.hardware.gpu_builds()}
        write_atomically(self.home / RECORD_NAME, json.dumps(record).encode())

    def _record(self) -> dict[str, object]:
        with suppress(OSError, ValueError):
            record = json.loads((self.home / RECORD_NAME).read_bytes())
            if isinstance(record, dict) and record.get("format") == RECORD_FORMAT:
                return record
        return {}

    def _installed(self) -> Abilities | None:
        try:
            abilities = probe(self.wheels.python, self.hardware)
        except EngineError:
            return None
        return abilities if abilities.version == self.wheels.version else None

    def _attempts(self, choice: str) -> Iterator[Attempt]:
        builds = {"auto": [*self.hardware.gpu_builds(), "cpu"], "source": ["cpu"]}.get(choice, [choice])
        for_gpu = [build for build in builds if build != "cpu"]
        # Every ready-made GPU build comes before compiling one, which can take an hour.
        yield from map(self._prebuilt, for_gpu)
        for build in for_gpu:
            if self.may_compile and (toolkit := gpu_toolkit(build)) and shutil.which(toolkit[0]):
                yield self._compiled(build, f"a {build} build from source (up to an hour)", reuse=False)
        if "cpu" in builds:
            if choice != "source":
                yield self._prebuilt("cpu")
            if self.may_compile:
                yield self._compiled("cpu", "a build from source (up to 10 minutes)", reuse=choice != "source")

    def _prebuilt(self, build: str) -> Attempt:
        return Attempt(f"the ready-made {build} build", build != "cpu", partial(self.wheels.prebuilt, build))

    def _compiled(self, build: str, name: str, *, reuse: bool) -> Attempt:
        return Attempt(name, build != "cpu", partial(self.wheels.compiled, build, self.hardware.system, reuse=reuse))

    def _first_that_runs(self, attempts: list[Attempt], scratch: Path) -> Path | None:
        slow_wheel = None
        for number, attempt in enumerate(attempts):
            print(f"Engine: trying {attempt.name}.", flush=True)
            try:
                wheel = attempt.fetch(scratch / str(number))
                abilities = self._try_out(wheel)
            except (PipError, EngineError) as error:
                print(f"  Not used: {error}", flush=True)
                continue
            if attempt.gpu and not abilities.gpu:
                print("  Not used: it finds no GPU.", flush=True)
            elif abilities.slow:
                print("  It does not use this processor's AVX2 instructions.", flush=True)
                slow_wheel = wheel
            else:
                return wheel
        return slow_wheel

    def _try_out(self, wheel: Path) -> Abilities:
        packages = wheel.with_name("unpacked")
        pip(self.wheels.python, "unpack the engine", "install", "--no-compile", "--target", packages, wheel)
        try:
            return probe(self.wheels.python, self.hardware, packages)
        finally:
            shutil.rmtree(packages, ignore_errors=True)
