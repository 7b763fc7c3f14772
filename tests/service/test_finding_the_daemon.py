"""What the commands say and do when the daemon is frozen, full, or has lost its pairing file."""

import json
import signal
import subprocess
import sys
from contextlib import ExitStack

import msgspec
import psutil
import pytest

from ghostlight import limits, settings
from ghostlight.install import doctor
from ghostlight.readers.document import Block, Document
from ghostlight.results import Options
from ghostlight.service import client, instance, pairing, presence
from tests.harness import COMMAND, PATIENCE, DaemonProcess, wait_until
from tests.service.wire import proved

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@pytest.fixture
def running(empty_home):
    """A daemon without a model, which none of this needs."""
    settings.update(pack="absent")
    with DaemonProcess(empty_home) as daemon:
        yield daemon.start(ready=False)
        daemon.kill()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(client, "FROZEN_SECONDS", 0.5)
    monkeypatch.setattr(limits, "PROOF_SECONDS", 0.5)


def test_a_lost_or_damaged_pairing_file_comes_back_with_the_same_code(running, cli):
    known = pairing.read()
    for content in (b"{", msgspec.json.encode(pairing.Pairing(known.port, "0" * 32))):
        pairing.file().write_bytes(content)
        assert client.current_status().pid == running.process.pid
        assert pairing.read() == known
    pairing.file().unlink()
    assert cli("pairing-code").stdout == f"{known.code}\n"
    pairing.file().unlink()
    assert instance.stop_daemon()


@posix_only
def test_a_frozen_daemon_is_reported_as_such_and_quit_ends_it(running, cli, impatient):
    running.process.send_signal(signal.SIGSTOP)
    status = json.loads(cli("status", "--json").stdout)
    assert (status["running"], status["pid"], status["state"]) == (True, running.process.pid, "not_answering")
    findings = dict(doctor.diagnose())
    assert "does not answer: run `ghostlight quit`" in findings["Daemon"].text
    assert findings["Port"].level == "ok"
    assert instance.stop_daemon()
    assert running.process.wait(PATIENCE) == -signal.SIGKILL
    assert instance.QUIT.is_set()


@posix_only
@pytest.mark.parametrize("characters", [10, 7_000_000], ids=["waiting", "sending"])
def test_an_open_check_gives_up_on_a_frozen_daemon(characters, running, monkeypatch):
    monkeypatch.setattr(client, "FROZEN_SECONDS", 0.5)
    with running.connect() as connected, pytest.raises(client.DaemonLostError):
        running.process.send_signal(signal.SIGSTOP)
        list(connected.check([Document([Block("0", "語" * characters)])], Options()))


def test_a_full_daemon_still_says_so_and_quits(running, cli):
    with ExitStack() as stack:
        for _ in range(limits.MAX_CLIENTS):
            stack.enter_context(proved(running))
        status = cli("status")
        assert status.returncode == 0
        assert f"already has {limits.MAX_CLIENTS} clients" in status.stdout
        assert instance.stop_daemon()


def test_a_program_that_has_the_number_of_a_killed_daemon_is_left_alone(empty_home):
    with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as other:
        stale = presence.Presence(other.pid, psutil.Process(other.pid).create_time() - 3600, 20_000)
        empty_home.mkdir()
        presence.file().write_bytes(msgspec.json.encode(stale))
        assert not instance.stop_daemon()
        assert other.poll() is None


def test_a_pause_outlives_a_restart_and_so_does_its_end(running):
    for action, paused in (("pause", True), ("resume", False)):
        client.control(action)
        running.stop()
        assert (running.start(ready=False).status().state == "paused") == paused


def test_quit_works_in_a_home_that_cannot_be_written(running, empty_home):
    read_only = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount -o bind,ro "$0" "$0" && "$@"', empty_home]
    if sys.platform != "linux" or subprocess.run([*read_only, "true"], capture_output=True).returncode:
        pytest.skip("cannot mount a folder read-only here")
    result = subprocess.run([*read_only, *COMMAND, "quit"], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("Ghostlight has stopped.\n", "")
    assert wait_until(lambda: running.process.poll() == 0)
