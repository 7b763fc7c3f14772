"""Fixtures for every test. The real home is out of reach, but for its cache folder."""

import os
import re
from functools import partial

import platformdirs
import pytest

from ghostlight import paths
from tests.browser.harness import virtual_display
from tests.harness import DaemonProcess, link_surrogates, run_cli

MODEL_CACHE = platformdirs.user_cache_path("ghostlight-tests", appauthor=False)
CHECKPOINT = MODEL_CACHE / "checkpoint"
EXPECTED_SKIP = re.compile(
    r"shared/|history|cannot (make a network namespace|mount)|PowerShell"  # what a checkout or a container may lack
    r"|one browser is enough|Playwright makes every tab|only Chromium's debugger"  # what the other browser covers
)


def pytest_sessionfinish(session):
    """In CI a missing program must not pass for success, so only the expected skips are allowed."""
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped", [])
    unexpected = [report.nodeid for report in skipped if not EXPECTED_SKIP.search(str(report.longrepr))]
    if unexpected and os.environ.get("CI"):
        print("\nUnexpected skips:", *unexpected, sep="\n  ")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def move_home(patch, folder):
    """Point the user's home and Ghostlight's into the folder, and return Ghostlight's."""
    user = folder / "user"
    user.mkdir()
    for name in ("HOME", "USERPROFILE"):
        patch.setenv(name, str(user))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        patch.delenv(name, raising=False)
    patch.setenv(paths.HOME_VARIABLE, str(folder / "ghostlight"))
    return folder / "ghostlight"


@pytest.fixture(scope="session", autouse=True)
def _session_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # Downloads and built wheels stay cached between runs.
        patch.setenv("XDG_CACHE_HOME", str(MODEL_CACHE.parent))
        move_home(patch, tmp_path_factory.mktemp("session"))
        yield


@pytest.fixture(autouse=True)
def empty_home(monkeypatch, tmp_path_factory):
    """This test's GHOSTLIGHT_HOME, which does not exist yet."""
    return move_home(monkeypatch, tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def pack():
    from ghostlight.packs import DEFAULT_PACK, find_pack

    return find_pack(DEFAULT_PACK)


@pytest.fixture(scope="session")
def checkpoint(pack):
    """The folder of the default pack's pinned weights."""
    from ghostlight.engine.catalogue import checkpoint_of
    from ghostlight.engine.install import fetch_checkpoint

    fetch_checkpoint(checkpoint_of(pack.surrogate), CHECKPOINT)
    return CHECKPOINT


@pytest.fixture(scope="session")
def surrogate_files(pack):
    """The default pack's GGUF files, converted once for all runs and checkouts."""
    from ghostlight.engine.install import install_pack

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(paths.HOME_VARIABLE, str(MODEL_CACHE))
        return install_pack(pack, checkpoint=CHECKPOINT)


@pytest.fixture
def home(empty_home, surrogate_files):
    """This test's GHOSTLIGHT_HOME, with the surrogate installed."""
    return link_surrogates(surrogate_files, empty_home)


@pytest.fixture(scope="session")
def checker(pack, surrogate_files):
    from ghostlight.pipeline import Checker

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(paths.HOME_VARIABLE, str(MODEL_CACHE))
        checker = Checker(pack)
        checker.engine.start()
    with checker:
        yield checker


@pytest.fixture(scope="session")
def daemon(surrogate_files, tmp_path_factory):
    """A running daemon that all tests share, in a home of its own. Leave it running, and not paused."""
    with DaemonProcess(link_surrogates(surrogate_files, tmp_path_factory.mktemp("daemon"))) as process:
        yield process.start()


@pytest.fixture
def private_daemon(home):
    """A daemon in this test's home, not started yet."""
    with DaemonProcess(home) as process:
        yield process


@pytest.fixture
def cli(empty_home):
    """Runs `ghostlight` in this test's home. Also ask for `home` if the command needs the model."""
    return partial(run_cli, empty_home)


@pytest.fixture(scope="session")
def display():
    """The DISPLAY value of a private X server."""
    with virtual_display() as name:
        yield name
