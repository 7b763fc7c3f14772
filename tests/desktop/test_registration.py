"""Where browsers and the login find Ghostlight, on each system."""

import json
import plistlib
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight import paths
from ghostlight.desktop import autostart, browsers, gtk, scripts
from ghostlight.desktop.extension_build import extension_id
from ghostlight.desktop.placement import Account
from ghostlight.errors import GhostlightError

HOST_FOLDERS = {
    "linux": {
        ".config/google-chrome/NativeMessagingHosts",
        ".config/chromium/NativeMessagingHosts",
        ".config/microsoft-edge/NativeMessagingHosts",
        ".config/BraveSoftware/Brave-Browser/NativeMessagingHosts",
        ".mozilla/native-messaging-hosts",
    },
    "darwin": {
        "Library/Application Support/Google/Chrome/NativeMessagingHosts",
        "Library/Application Support/Chromium/NativeMessagingHosts",
        "Library/Application Support/Microsoft Edge/NativeMessagingHosts",
        "Library/Application Support/BraveSoftware/Brave-Browser/NativeMessagingHosts",
        "Library/Application Support/Mozilla/NativeMessagingHosts",
        "Library/Mozilla/NativeMessagingHosts",
    },
}


def assert_admits_only_our_extensions(file, is_mozilla):
    manifest = json.loads(file.read_bytes())
    assert (manifest["name"], manifest["type"]) == ("org.ghostlight.daemon", "stdio")
    assert Path(manifest["path"]).is_file()
    allowed = {key: value for key, value in manifest.items() if key.startswith("allowed_")}
    if is_mozilla:
        assert allowed == {"allowed_extensions": [extension_id("firefox"), extension_id("thunderbird")]}
    else:
        assert allowed == {"allowed_origins": [f"chrome-extension://{extension_id('chromium')}/"]}


@pytest.mark.parametrize("system", HOST_FOLDERS)
def test_each_browser_finds_the_host_in_its_own_folder(system, account_on):
    browsers.register(account_on(system))
    files = {file.parent.relative_to(Path.home()).as_posix(): file for file in Path.home().rglob("*.json")}
    assert files.keys() == HOST_FOLDERS[system]
    for folder, file in files.items():
        assert_admits_only_our_extensions(file, "mozilla" in folder.lower())


def test_windows_browsers_find_the_host_through_the_registry(registry, account_on):
    browsers.register(account_on("win32"))
    makers = (r"Google\Chrome", "Chromium", r"Microsoft\Edge", r"BraveSoftware\Brave-Browser", "Mozilla")
    assert set(registry) == {(rf"Software\{maker}\NativeMessagingHosts\org.ghostlight.daemon", "") for maker in makers}
    for (key, _), file in registry.items():
        assert_admits_only_our_extensions(Path(file), "Mozilla" in key)


def test_xdg_config_home_is_followed(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    assert Account.current().config == tmp_path


def test_the_windows_host_script_is_silent_and_keeps_its_home(monkeypatch, tmp_path):
    monkeypatch.setenv(paths.HOME_VARIABLE, str(tmp_path / "Zoë 100% & more"))
    script = scripts.host_script("win32")
    assert script.path.name == "native-host.bat"
    assert script.content.decode().split("\r\n") == [
        "@echo off",
        "setlocal",
        "chcp 65001 <nul >nul",
        f'set "GHOSTLIGHT_HOME={tmp_path}/Zoë 100%% & more"',
        f'"{sys.executable}" "-P" "-m" "ghostlight.desktop.native_host" %*',
        "",
    ]


def test_the_command_uses_its_own_home_unless_the_caller_names_another(awkward_home, tmp_path, monkeypatch):
    command = scripts.command_script(Account.current())
    command.place()
    monkeypatch.delenv(paths.HOME_VARIABLE)

    def log_path():
        return Path(subprocess.check_output([command.path, "logs", "--path"], encoding="utf-8").strip())

    assert log_path().is_relative_to(awkward_home)
    monkeypatch.setenv(paths.HOME_VARIABLE, str(tmp_path))
    assert log_path().is_relative_to(tmp_path)


def test_macos_starts_the_daemon_through_a_launch_agent(account_on, empty_home):
    autostart.set_enabled(account_on("darwin"), True)
    agent = plistlib.loads((Path.home() / "Library/LaunchAgents/org.ghostlight.daemon.plist").read_bytes())
    assert agent["ProgramArguments"] == [str(empty_home / "bin/ghostlight"), "serve"]
    assert agent["RunAtLoad"]
    assert "KeepAlive" not in agent, "Quit must hold"


def test_windows_starts_the_daemon_without_a_console(account_on, registry, monkeypatch, tmp_path):
    monkeypatch.setenv(paths.HOME_VARIABLE, str(tmp_path / "two words"))
    autostart.set_enabled(account_on("win32"), True)
    command = registry[r"Software\Microsoft\Windows\CurrentVersion\Run", "Ghostlight"]
    assert command.replace('.exe"', ".exe").endswith(
        f'pythonw.exe -P -m ghostlight.desktop.launch "{tmp_path / "two words"}"'
    )


@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_starting_at_login_can_be_switched_off_again(system, account_on, registry):
    account = account_on(system)
    autostart.set_enabled(account, True)
    assert autostart.is_enabled(account)
    autostart.set_enabled(account, False)
    assert not autostart.is_enabled(account)
    assert not registry
    assert not list(Path.home().iterdir())


def test_glib_reads_back_any_home_from_the_autostart_entry(monkeypatch, account_on):
    monkeypatch.setenv("DISPLAY", "unused")
    try:
        glib = gtk.load("GLib", "2.0")
    except GhostlightError as error:
        pytest.skip(str(error))

    @settings(derandomize=True, deadline=None, max_examples=100)
    @given(st.text(" \"'`$\\%;#=\n\téa", min_size=1, max_size=12))
    def check(name):
        monkeypatch.setenv(paths.HOME_VARIABLE, f"/{name}")
        script, entry = autostart.entries(account_on("linux"))
        keys = glib.KeyFile()
        keys.load_from_data(entry.content.decode(), len(entry.content), glib.KeyFileFlags.NONE)
        command = keys.get_string("Desktop Entry", "Exec").replace("%%", "%")
        assert glib.shell_parse_argv(command)[1] == ["sh", str(script.path), "serve"]

    check()
