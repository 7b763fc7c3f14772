"""Installs a build of the engine for the CPU, then times each GPU build against it and keeps the fastest."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ghostlight import devices, paths
from ghostlight.devices import Survey, Timing
from ghostlight.errors import EngineError
from ghostlight.install import trial
from ghostlight.install.builds import EngineWheels, can_compile
from ghostlight.install.hardware import ENGINE_CHOICES, GPU_BUILDS, Hardware, family
from ghostlight.install.packages import PipError, install_alone, install_requirements
from ghostlight.install.trial import Abilities, Measurement


@dataclass(frozen=True)
class EngineChooser:
    wheels: EngineWheels
    hardware: Hardware
    pack_name: str
    may_compile: bool = True
    may_replace: bool = True
    """Whether the installed build may give way to another."""

    def is_settled(self) -> bool:
        """Whether this hardware was measured with this engine, and the builds that were kept still load."""
        survey = devices.read_survey()
        kept = [None, *([devices.gpu_builds_folder() / survey.gpu_build] if survey.gpu_build else [])]
        measured = (survey.version, survey.offered) == (self.wheels.version, self.hardware.gpu_builds())
        return measured and all((found := self._probe(build)) and (found.gpu or not build) for build in kept)

    def choose(self, choice: str | None = None) -> None:
        """`choice` is one of ENGINE_CHOICES. None repeats the last one. If it cannot be had, all stays as it was."""
        survey = devices.read_survey()
        wanted = choice or (survey.choice if survey.choice in ENGINE_CHOICES else "auto")
        # Meanwhile no GPU build is in use, so that none stands in for the one on trial.
        devices.write_survey(Survey(wanted, prefers_gpu=False))
        try:
            survey = self._survey(wanted, insist=choice is not None)
        finally:
            devices.write_survey(survey)
            for folder in devices.gpu_builds_folder().glob("*"):
                if folder.name != survey.gpu_build:
                    shutil.rmtree(folder, ignore_errors=True)

    def _survey(self, wanted: str, *, insist: bool) -> Survey:
        on_cpu = self._settle_cpu(compiled=wanted == "source", afresh=insist and wanted in ("cpu", "source"))
        cpu = _report("cpu", on_cpu)
        gpus = list(self._time_gpus(wanted, on_cpu))
        best = max(gpus, key=lambda timing: timing.passages_per_second, default=None)
        if insist and wanted in GPU_BUILDS and not best:
            raise EngineError(f"the {wanted} build cannot be used, for the reasons above")
        kept = best.build if best and best.build in GPU_BUILDS else None
        prefers_gpu = best is not None and (wanted != "auto" or best.passages_per_second > cpu.passages_per_second)
        return Survey(wanted, self.hardware.gpu_builds(), self.wheels.version, [cpu, *gpus], kept, prefers_gpu)

    def _probe(self, unpacked: Path | None) -> Abilities | None:
        with suppress(EngineError):
            found = trial.probe(self.wheels.python, unpacked)
            return found if found.version == self.wheels.version else None
        return None

    def _measure(self, unpacked: Path | None, *, gpu: bool) -> Measurement:
        return trial.measure(self.wheels.python, unpacked, self.pack_name, gpu=gpu)

    def _settle_cpu(self, *, compiled: bool, afresh: bool) -> Measurement:
        """The installed build stays if it is good, or if it works and no good one can be had."""
        fallback: tuple[Path | None, Measurement] | None = None
        if not afresh and (installed := self._probe(None)):
            with _passing_over():
                fallback = None, self._measure(None, gpu=False)
                if not self.may_replace or self._is_good(installed):
                    return fallback[1]
        with tempfile.TemporaryDirectory(prefix="ghostlight-engine-") as scratch:
            for number, (name, fetch) in enumerate(self._cpu_attempts(compiled, afresh)):
                print(f"Engine: trying {name}.", flush=True)
                folder = Path(scratch, str(number))
                with _passing_over():
                    wheel = fetch(folder)
                    install_requirements(self.wheels.python, wheel)
                    shutil.unpack_archive(wheel, folder, "zip")
                    found = trial.probe(self.wheels.python, folder)
                    fallback = wheel, self._measure(folder, gpu=False)
                    if not found.is_slow(self.hardware.cpu_flags):
                        break
                    print("  It does not use this processor's AVX2 instructions.", flush=True)
            if fallback is None:
                raise EngineError("no build of the engine could be installed, for the reasons above")
            if fallback[0]:
                install_alone(self.wheels.python, fallback[0])
            else:
                print("The installed engine stays.", flush=True)
        return fallback[1]

    def _is_good(self, installed: Abilities) -> bool:
        # Where the CPU's build belongs, one for CUDA or Vulkan would take the CPU with it when its driver goes.
        is_fragile = installed.gpu and self.hardware.system != "darwin"
        is_ours = self.wheels.python.is_relative_to(paths.home())
        return not installed.is_slow(self.hardware.cpu_flags) and not (is_fragile and is_ours)

    def _cpu_attempts(self, compiled: bool, afresh: bool) -> Iterator[tuple[str, Callable[[Path], Path]]]:
        if self.may_replace and not compiled:
            yield "the ready-made cpu build", partial(self.wheels.prebuilt, "cpu")
        if self.may_replace and self.may_compile:
            compile_it = partial(self.wheels.compiled, "cpu", self.hardware.system, reuse=not (compiled and afresh))
            yield "a build from source (up to 10 minutes)", compile_it

    def _time_gpus(self, wanted: str, on_cpu: Measurement) -> Iterator[Timing]:
        if wanted == "auto" and (installed := self._probe(None)) and installed.gpu:
            with _passing_over():
                yield self._time_gpu("installed", None, on_cpu)
                return
        builds = self.hardware.gpu_builds() if wanted == "auto" else [wanted] if wanted in GPU_BUILDS else []
        families_fetched, any_works = set(), False
        for build in builds:
            # If one build of a family fails here, its gigabyte-sized siblings will too.
            if family(build) not in families_fetched:
                print(f"Engine: trying the ready-made {build} build.", flush=True)
                with _passing_over():
                    folder = self._unpacked(build, partial(self.wheels.prebuilt, build))
                    families_fetched.add(family(build))
                    yield self._time_gpu(build, folder, on_cpu)
                    any_works = True
        if not any_works and self.may_compile and (compilable := next(filter(can_compile, builds), None)):
            print(f"Engine: trying a {compilable} build from source (up to an hour).", flush=True)
            with _passing_over():
                shutil.rmtree(devices.gpu_builds_folder() / compilable, ignore_errors=True)
                compile_it = partial(self.wheels.compiled, compilable, self.hardware.system, reuse=False)
                yield self._time_gpu(compilable, self._unpacked(compilable, compile_it), on_cpu)

    def _unpacked(self, build: str, fetch: Callable[[Path], Path]) -> Path:
        """The build's folder. One that is there and loads is not fetched again."""
        folder = devices.gpu_builds_folder() / build
        if not (folder.is_dir() and self._probe(folder)):
            folder.parent.mkdir(parents=True, exist_ok=True)
            # Not in the system's temporary folder, which may be too small for CUDA's libraries.
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                for wheel in list(fetch(Path(scratch)).parent.glob("*.whl")):
                    shutil.unpack_archive(wheel, Path(scratch, "unpacked"), "zip")
                shutil.rmtree(folder, ignore_errors=True)
                Path(scratch, "unpacked").rename(folder)
        return folder

    def _time_gpu(self, build: str, unpacked: Path | None, on_cpu: Measurement) -> Timing:
        if not trial.probe(self.wheels.python, unpacked).gpu:
            raise EngineError("it finds no GPU")
        on_gpu = self._measure(unpacked, gpu=True)
        if not on_gpu.agrees_with(on_cpu):
            raise EngineError("its scores do not agree with the CPU's")
        return _report(build, on_gpu)


def _report(build: str, measurement: Measurement) -> Timing:
    timing = Timing(build, measurement.device, round(measurement.passages_per_second, 1))
    print(f"Measured: {timing}.", flush=True)
    return timing


@contextmanager
def _passing_over() -> Iterator[None]:
    try:
        yield
    except (PipError, EngineError, OSError) as error:
        print(f"  Not used: {error}", flush=True)
