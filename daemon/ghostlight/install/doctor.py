"""The checks of `ghostlight doctor`. None of them changes anything."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ghostlight import __version__, devices, packs, paths, settings
from ghostlight.desktop import autostart, browsers, extension_build
from ghostlight.desktop.native_host import LENGTH
from ghostlight.desktop.placement import Account
from ghostlight.desktop.scripts import host_script
from ghostlight.engine.install import verify_pack
from ghostlight.errors import EngineError, GhostlightError
from ghostlight.install import trial
from ghostlight.install.hardware import Hardware, require_cpp_runtime
from ghostlight.service import client, instance, pairing, presence, protocol

LOW_DISK_MEGABYTES = 50
HOST_SECONDS = 60
SET_UP = "run `ghostlight setup`"

Level = Literal["ok", "note", "problem"]


@dataclass(frozen=True)
class Finding:
    """The text of a note or a problem ends with its remedy."""

    level: Level
    text: str


def diagnose() -> Iterator[tuple[str, Finding]]:
    """Each subject's findings, as they are made."""
    doctor = _Doctor()
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        "Home": doctor.home,
        "Engine": doctor.engine,
        "Model": doctor.model,
        "Device": doctor.device,
        "Daemon": doctor.daemon,
        "Port": doctor.port,
        "Browsers": doctor.native_hosts,
        "Extension": doctor.extensions,
        "Login": doctor.login,
    }
    for subject, check in checks.items():
        try:
            for finding in check():
                yield subject, finding
        except (GhostlightError, OSError) as error:
            yield subject, Finding("problem", str(error))


class _Doctor:
    """Later checks use what earlier ones found."""

    def __init__(self) -> None:
        self._account = Account.current()
        self._hardware = Hardware.detect()
        self._settings = settings.Settings()
        self._abilities: trial.Abilities | None = None
        self._pack: packs.PackInfo | None = None
        self._status: protocol.Status | None = None

    def home(self) -> Iterator[Finding]:
        home = paths.home()
        free = shutil.disk_usage(next(folder for folder in (home, *home.parents) if folder.exists())).free // 1_000_000
        if free < LOW_DISK_MEGABYTES:
            yield Finding("problem", f"the disk of {home} has only {free} MB free: free some space")
        else:
            yield Finding("ok", f"{home}, with {free:,} MB free")
        self._settings = settings.read()

    def engine(self) -> Iterator[Finding]:
        require_cpp_runtime()
        try:
            self._abilities = found = trial.probe(Path(sys.executable))
        except EngineError as error:
            yield Finding("problem", f"llama-cpp-python is unusable, as {error}: run `ghostlight setup --engine auto`")
            return
        yield Finding("ok", f"llama-cpp-python {found.version}, with {' '.join(found.features) or 'no vector code'}")
        if found.is_slow(self._hardware.cpu_flags):
            yield Finding("problem", "this build is slow, as it lacks AVX2: run `ghostlight setup --engine source`")

    def model(self) -> Iterator[Finding]:
        pack = packs.find_pack(self._settings.pack)
        verify_pack(pack)
        self._pack = pack
        yield Finding("ok", f"pack {pack.name}, and its model is whole")

    def device(self) -> Iterator[Finding]:
        if self._pack is None or self._abilities is None:
            yield Finding("note", "not tried: mend the engine and the model first")
            return
        from ghostlight.engine.engine import Engine

        survey, use_gpu = devices.read_survey(), devices.use_gpu(self._settings.device)
        with Engine(self._pack, use_gpu=use_gpu) as engine:
            device = engine.start()
        yield Finding("ok", f"the model loads on {device.name}")
        yield from (Finding("ok", f"set-up measured {timing}") for timing in survey.timings)
        measure_again = "`ghostlight setup --engine auto` measures again"
        if engine.notice:
            yield Finding("problem", f"{engine.notice}. Close other programs that use the GPU, or {measure_again}")
        elif not device.is_gpu and use_gpu and (survey.gpu_build or self._settings.device == "gpu"):
            yield Finding("problem", f"the GPU is wanted, and the engine finds none: {measure_again}")
        elif len(survey.timings) < 2 and survey.choice == "auto" and self._hardware.gpu_builds():
            yield Finding("note", f"there is a GPU, and no build of the engine that uses it: {measure_again}")

    def daemon(self) -> Iterator[Finding]:
        self._status = status = client.current_status()
        if status is None:
            yield Finding("note", "not running: run `ghostlight start`")
            return
        if status.state == "failed":
            yield Finding("problem", f"{status.detail}. `ghostlight logs` may say more")
        elif status.version != __version__:
            yield Finding("problem", f"version {status.version} runs, and {__version__} is installed: {SET_UP}")
        elif status.state == "paused":
            yield Finding("note", "automatic scans are paused: run `ghostlight resume`")
        else:
            yield Finding("ok", f"{status.state}, as process {status.pid}")
        yield from (Finding("note", notice) for notice in status.notices)

    def port(self) -> Iterator[Finding]:
        running = presence.read()
        if holder := self._status or (running and running.process() and running):
            yield Finding("ok", f"{holder.port}, on loopback only")
            return
        last = pairing.read()
        with instance.listen(self._settings.port) as listener:
            port = listener.getsockname()[1]
        if last and last.port != port:
            remedy = "give a new `ghostlight pairing-code` to any browser that you paired by hand"
            yield Finding("note", f"the daemon will move from {last.port}, which is taken or no longer set: {remedy}")
        else:
            yield Finding("ok", "free")

    def native_hosts(self) -> Iterator[Finding]:
        host = host_script(self._account.system).path
        if not host.exists():
            yield Finding("note", f"none is registered, so extensions need the pairing code: {SET_UP}")
            return
        missing = [
            browser.name
            for browser in browsers.BROWSERS
            if not all(entry.is_placed() for entry in browsers.registration(browser, self._account))
        ]
        if missing:
            yield Finding("problem", f"the native host is missing or stale for {', '.join(missing)}: {SET_UP}")
        elif not _answers(host):
            yield Finding("problem", f"the native host {host} does not answer: {SET_UP}")
        else:
            yield Finding("ok", f"registered with {', '.join(browser.name for browser in browsers.BROWSERS)}")

    def extensions(self) -> Iterator[Finding]:
        stale = [target for target in extension_build.TARGETS if _built_version(target) not in (None, __version__)]
        if stale:
            yield Finding("problem", f"the folder for {', '.join(stale)} holds another version: {SET_UP}")
        seen = self._status.clients if self._status else {}
        for target in seen.keys() & extension_build.TARGETS:
            found = f"{target} has version {seen[target].version}"
            remedy = f"load {extension_build.folder(target)} in it again"
            if seen[target].protocol != protocol.VERSION:
                yield Finding("problem", f"{found}, which cannot talk to {__version__}: {remedy}")
            elif seen[target].version != __version__:
                yield Finding("note", f"{found}, and {__version__} is installed: {remedy}")
            else:
                yield Finding("ok", found)
        if seen.keys().isdisjoint(extension_build.TARGETS):
            yield Finding("note", "none has connected yet: open a page, or see how to add one with `ghostlight setup`")

    def login(self) -> Iterator[Finding]:
        if autostart.is_enabled(self._account):
            yield Finding("ok", "Ghostlight starts at login")
        else:
            yield Finding("note", "Ghostlight does not start at login: `ghostlight autostart on` changes that")


def _answers(host: Path) -> bool:
    """An empty request gets an error back, and starts no daemon."""
    try:
        output = subprocess.run([host], input=LENGTH.pack(0), capture_output=True, timeout=HOST_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired):
        return False
    return output[LENGTH.size :].startswith(b'{"error"')


def _built_version(target: str) -> str | None:
    try:
        return str(json.loads((extension_build.folder(target) / "manifest.json").read_bytes())["version"])
    except FileNotFoundError:
        return None
    except (ValueError, KeyError):
        return "damaged"
