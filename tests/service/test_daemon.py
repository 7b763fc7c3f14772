"""The daemon's life: starting, pausing, idling, failing and stopping."""

import json
import shutil
import signal
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest
from filelock import FileLock

from benchmarks.soak import soak
from ghostlight import paths, settings
from ghostlight.results import Options
from ghostlight.service import instance, pairing
from ghostlight.service.client import DaemonLostError
from ghostlight.service.protocol import Check, Control
from tests.harness import DaemonProcess, fresh_document, link_surrogates, run_cli, wait_until
from tests.service.wire import proved

CONTRACT = {"running", "pid", "engine_pid", "port", "pack", "device"}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


def reported(home):
    return json.loads(run_cli(home, "status", "--json", check=True).stdout)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def check_one(daemon):
    with daemon.connect() as client:
        [passage] = next(client.check([fresh_document(1)], Options())).passages
    return passage


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield holder.getsockname()[1]


@pytest.fixture
def broken_hub():
    """A model hub that has no files."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(503)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "no_proxy": "127.0.0.1"}
        server.shutdown()


def test_status_without_a_daemon_gives_the_contracts_fields_and_writes_nothing(empty_home, cli, pack):
    status = reported(empty_home)
    assert {name: status[name] for name in CONTRACT} == dict.fromkeys(CONTRACT) | {"running": False, "pack": pack.name}
    assert "ghostlight start" in cli("status").stdout
    assert not empty_home.exists()


def test_status_names_the_processes_and_the_device(daemon):
    check_one(daemon)
    status = reported(daemon.home)
    assert (status["running"], status["pid"], status["port"]) == (True, daemon.process.pid, daemon.pairing.port)
    assert daemon.process.pid in {parent.pid for parent in psutil.Process(status["engine_pid"]).parents()}
    assert f"Device:  {status['device']}" in run_cli(daemon.home, "status").stdout


def test_a_second_launch_says_that_it_is_already_running(daemon):
    second = run_cli(daemon.home, "serve", "--no-tray")
    assert second.returncode == 1
    [line] = second.stderr.splitlines()
    assert "already running" in line
    assert daemon.status().pid == daemon.process.pid


def test_a_second_user_gets_a_port_and_a_secret_of_their_own(daemon, private_daemon, home):
    pairing.publish(daemon.pairing.port)
    assert not reported(home)["running"]
    private_daemon.start(ready=False)
    assert private_daemon.pairing.port != daemon.pairing.port
    assert private_daemon.pairing.secret != daemon.pairing.secret
    assert reported(home)["pid"] == private_daemon.process.pid


def test_a_taken_port_is_left_for_a_free_one_and_the_secret_is_kept(private_daemon, taken_port):
    before = pairing.publish(taken_port)
    after = private_daemon.start(ready=False).pairing
    assert after.port != taken_port
    assert after.secret == before.secret


def test_a_taken_port_that_the_user_fixed_is_named_with_the_remedy(cli, home, taken_port):
    settings.update(port=taken_port)
    result = cli("serve", "--no-tray")
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert str(taken_port) in line
    assert "ghostlight config port default" in line


def test_a_home_that_cannot_be_written_gets_one_line(tmp_path):
    (tmp_path / "file").touch()
    [line] = run_cli(tmp_path / "file" / "home", "serve", "--no-tray").stderr.splitlines()
    assert "cannot write" in line


@posix_only
@pytest.mark.parametrize("engine_hangs", [False, True])
def test_sigterm_ends_a_busy_daemon_and_its_engine(private_daemon, engine_hangs):
    engine = psutil.Process(private_daemon.start().status().engine_pid)
    with private_daemon.connect() as client, pytest.raises(DaemonLostError):

        def stop_once(*_):
            if private_daemon.process.poll() is None:
                if engine_hangs:
                    engine.send_signal(signal.SIGSTOP)
                assert private_daemon.stop() == 0

        list(client.check([fresh_document(500)], Options(), stop_once))
    assert wait_until(lambda: is_gone(engine.pid), timeout=20)
    assert "Traceback" not in private_daemon.output.read_text()
    assert not instance.QUIT.is_set()


def test_a_killed_daemon_leaves_no_engine_and_returns_with_the_same_pairing_code(private_daemon, cli, home):
    engine_pid = private_daemon.start().status().engine_pid
    code = cli("pairing-code").stdout.strip()
    private_daemon.kill()
    assert wait_until(lambda: is_gone(engine_pid))
    assert not reported(home)["running"]
    after = private_daemon.start(ready=False).pairing
    assert code == f"{after.port}-{after.secret}"


def test_pause_stops_scans_but_not_what_the_user_asks_for_and_quit_ends_it_all(private_daemon, cli):
    with proved(private_daemon.start()) as wire:
        wire.send(Check("running", fresh_document(500)))
        wire.until("passages")
        assert cli("pause").returncode == 0
        assert wire.ending("running")["code"] == "paused"
        wire.until("status", state="paused")
        wire.send(Check("new", fresh_document(1)))
        assert wire.ending("new")["code"] == "paused"
        assert check_one(private_daemon).scores
        assert cli("resume").returncode == 0
        wire.send(Check("after", fresh_document(1)))
        assert wire.ending("after")["type"] == "done"
    assert "has stopped" in cli("quit").stdout
    assert private_daemon.process.wait(30) == 0
    assert instance.QUIT.is_set()
    assert "asked to quit" in cli("logs").stdout
    private_daemon.start(ready=False)
    assert not instance.QUIT.is_set()


def test_an_idle_model_is_unloaded_and_returns_for_the_next_check(private_daemon, cli):
    engine_pid = private_daemon.start().status().engine_pid
    assert cli("config", "idle_unload_seconds", "1").returncode == 0
    assert wait_until(lambda: is_gone(engine_pid) and private_daemon.status().engine_pid is None)
    assert private_daemon.status().state == "ready"
    assert private_daemon.status().device
    assert check_one(private_daemon).scores


def test_damaged_settings_are_named_and_kept_while_the_daemon_serves_on(private_daemon, cli, home):
    settings.file().write_text('{"port": 12')
    [notice] = private_daemon.start().status().notices
    assert str(settings.file()) in notice
    assert notice in cli("status").stdout
    assert check_one(private_daemon).scores
    assert settings.file().read_text() == '{"port": 12'


def test_an_unknown_pack_fails_by_name_until_another_is_chosen(private_daemon, cli, pack):
    settings.update(pack="deleted")
    with proved(private_daemon.start(ready=False)) as wire:
        wire.send(Check("a", fresh_document(1)))
        assert "deleted" in wire.ending("a")["message"]
    assert cli("config", "pack", pack.name).returncode == 0
    assert check_one(private_daemon).scores
    assert private_daemon.status().pack == pack.name


def test_an_open_check_is_finished_on_a_newly_chosen_pack(private_daemon, pack):
    shutil.copytree(pack.folder, paths.user_packs() / "copy")
    with proved(private_daemon.start()) as wire:
        first_engine = private_daemon.status().engine_pid
        wire.send(Check("open", fresh_document(12)))
        wire.until("passages")
        settings.update(pack="copy")
        wire.send(Control("reload"))
        wire.until("status", pack="copy")
        assert wire.ending("open")["type"] == "done"
    assert {passage["index"] for passage in wire.passages("open")} == set(range(12))
    assert is_gone(first_engine)


def test_quit_says_so_when_the_daemon_is_absent_or_does_not_answer(cli):
    assert cli("quit").stdout == "Ghostlight was not running.\n"
    with instance.only_instance():
        assert "does not answer" in cli("quit").stderr


def test_checks_wait_while_another_set_up_installs_the_model(empty_home, surrogate_files, broken_hub):
    with DaemonProcess(empty_home) as daemon, FileLock(paths.surrogates() / "install.lock") as installing:
        daemon.start(ready=False, **broken_hub)
        wait_until(lambda: daemon.status().state == "downloading")
        with proved(daemon) as wire:
            wire.send(Check("early", fresh_document(1)))
            wait_until(lambda: daemon.status().queued)
            link_surrogates(surrogate_files, empty_home)
            installing.release()
            assert wire.ending("early")["type"] == "done"


def test_a_failed_download_is_reported_and_the_next_check_tries_again(empty_home, surrogate_files, broken_hub):
    with DaemonProcess(empty_home) as daemon, proved(daemon.start(ready=False, **broken_hub)) as wire:
        wire.send(Check("early", fresh_document(1)))
        assert "cannot download" in wire.ending("early")["message"]
        assert "503" in wait_until(lambda: daemon.status().detail)
        link_surrogates(surrogate_files, empty_home)
        assert check_one(daemon).scores


def test_ten_clients_get_a_lone_clients_scores_while_the_engine_is_killed(home):
    report = soak(home, seconds=8, least_kills=3, least_answers=10)
    assert report.dropped > 0
    assert report.faults == []
