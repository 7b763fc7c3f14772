"""Running the real command line and daemon, for tests and benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from ghostlight import packs, paths
from ghostlight.readers.document import Block, Document
from ghostlight.service.client import Client, connect_with
from ghostlight.service.pairing import Pairing
from ghostlight.service.protocol import Status
from tests.samples import GENERATED

# Every wait ends as soon as its condition holds, so this only bounds a failure.
PATIENCE = 120 * float(os.environ.get("GHOSTLIGHT_TEST_PATIENCE", "1"))
COMMAND = [sys.executable, "-m", "ghostlight"]
FAKE_COMMAND = [sys.executable, "-P", str(Path(__file__).with_name("fake_engine.py"))]

T = TypeVar("T")


def wait_until(condition: Callable[[], T | None], what: str = "the condition", timeout: float = PATIENCE) -> T:
    """The condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout:.0f} s for {what}")
        time.sleep(0.1)
    return value


def environment(home: Path) -> dict[str, str]:
    return {**os.environ, paths.HOME_VARIABLE: str(home)}


def run_cli(home: Path, *arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
    """`options` go to subprocess.run: `input`, `cwd` and so on."""
    defaults = {"env": environment(home), "capture_output": True, "encoding": "utf-8", "timeout": PATIENCE}
    return subprocess.run([*COMMAND, *map(str, arguments)], **defaults | options)


def link_surrogates(files: Iterable[Path], home: Path) -> Path:
    """File by file, so that emptying the home cannot harm the originals."""
    folder = home / paths.surrogates().name
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        (folder / file.name).symlink_to(file)
    return home


@contextmanager
def temporary_home() -> Iterator[Path]:
    """For benchmarks: a home with default settings, which borrows the surrogate of the real one."""
    from ghostlight.engine.install import install_pack

    with tempfile.TemporaryDirectory() as folder:
        yield link_surrogates(install_pack(packs.find_pack(packs.DEFAULT_PACK)), Path(folder) / "home")


def fresh_document(paragraphs: int) -> Document:
    """Paragraphs that no cache has seen. They are generated ones, so even a scan needs the engine for them."""
    texts = (f"Note {uuid.uuid4().hex[:8]}. {GENERATED[number % len(GENERATED)]}" for number in range(paragraphs))
    return Document([Block(str(number), text) for number, text in enumerate(texts)])


class DaemonProcess:
    """`ghostlight serve` in a home. As a context manager it stops the daemon on exit, but does not start it."""

    process: subprocess.Popen[bytes]

    def __init__(self, home: Path, fake: bool = False) -> None:
        """A `fake` one gives the chosen scores of tests/fake_engine.py, and needs no model."""
        self.home = home
        self._command = FAKE_COMMAND if fake else COMMAND
        self.output = home.with_name(f"{home.name}-serve-output.txt")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if hasattr(self, "process"):
            self.stop()

    @property
    def pairing(self) -> Pairing:
        return msgspec.json.decode((self.home / "pairing.json").read_bytes(), type=Pairing)

    def start(self, *, ready: bool = True, tray: bool = False, **variables: str) -> Self:
        """Returns once the daemon answers and, if `ready`, once its model is loaded."""
        with self.output.open("ab") as output:
            self.process = subprocess.Popen(
                [*self._command, "serve", *([] if tray else ["--no-tray"])],
                env=environment(self.home) | variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        with wait_until(self._try_to_connect, "the daemon to answer") as client:
            if ready:
                wait_until(lambda: client.status().state not in ("downloading", "loading"), "the model to load")
                assert client.last_status.state != "failed", client.last_status.detail
        return self

    def stop(self) -> int:
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def restart(self) -> Self:
        self.stop()
        return self.start()

    def connect(self) -> Client:
        return Client(self.pairing, "test")

    def status(self) -> Status:
        with self.connect() as client:
            return client.last_status

    def _try_to_connect(self) -> Client | None:
        assert self.process.poll() is None, f"the daemon exited:\n{self.output.read_text()}"
        return connect_with(self.pairing, "test") if (self.home / "pairing.json").exists() else None
