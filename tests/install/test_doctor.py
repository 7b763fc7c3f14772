import re
import socket
from pathlib import Path

import msgspec
from websockets.sync.client import connect

from ghostlight import __version__, devices, settings
from ghostlight.desktop import extension_build
from ghostlight.desktop.placement import Account
from ghostlight.install import setting_up
from ghostlight.service import protocol


def findings(result, level):
    return dict(re.findall(rf"^{level} +(\w+) +(.*)$", result.stdout, re.MULTILINE))


def test_a_healthy_installation_has_no_problem(cli, private_daemon):
    setting_up.join_desktop(Account.current())
    private_daemon.start()
    devices.write_survey(devices.Survey(timings=[devices.Timing("vulkan", "A slow GPU", 2.5)], prefers_gpu=False))
    result = cli("doctor")
    assert result.returncode == 0, result.stdout
    assert "A slow GPU, vulkan build: 2.5 passages a second" in result.stdout
    assert findings(result, "ok").keys() == {"Home", "Engine", "Model", "Device", "Daemon", "Port", "Browsers", "Login"}


def test_before_setup_it_names_the_remedy_and_changes_nothing(cli, empty_home):
    result = cli("doctor")
    assert result.returncode == 1
    assert findings(result, "problem").keys() == {"Model"}
    assert "ghostlight setup" in findings(result, "problem")["Model"]
    assert not empty_home.exists()


def test_each_fault_gets_its_own_remedy(cli, home, pack, tmp_path, monkeypatch):
    setting_up.join_desktop(Account.current())
    next(Path.home().glob(".config/chromium/*/*.json")).unlink()
    (extension_build.build("firefox") / "manifest.json").write_text('{"version": "0.0.1"}')
    pack.surrogate.path.unlink()
    pack.surrogate.path.write_bytes(b"cut short")
    (tmp_path / "llama_cpp.py").write_text("import os, signal; os.kill(os.getpid(), signal.SIGILL)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    with socket.create_server(("127.0.0.1", 0)) as holder:
        settings.update(port=holder.getsockname()[1])
        problems = findings(cli("doctor"), "problem")

    assert "instructions that this processor lacks: run `ghostlight setup --engine auto`" in problems["Engine"]
    assert "`ghostlight setup` to fetch it again" in problems["Model"]
    assert "close the program that holds it" in problems["Port"]
    assert problems["Browsers"] == "the native host is missing or stale for Chromium: run `ghostlight setup`"
    assert problems["Extension"] == "the folder for firefox holds another version: run `ghostlight setup`"


def test_damaged_settings_and_an_extension_of_another_protocol_are_named(cli, private_daemon):
    private_daemon.start()
    settings.file().write_text("{broken")
    with connect(f"ws://127.0.0.1:{private_daemon.pairing.port}/", proxy=None) as extension:
        extension.send(msgspec.json.encode(protocol.Hello(protocol.VERSION + 1, "0" * 32, "firefox", "9.0")), text=True)
        extension.recv()
    problems = findings(cli("doctor"), "problem")
    assert str(settings.file()) in problems["Home"]
    assert problems["Extension"].startswith(f"firefox has version 9.0, which cannot talk to {__version__}: load ")
