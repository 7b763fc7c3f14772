from pathlib import Path

import pytest

from ghostlight import devices, paths, settings
from ghostlight.desktop import autostart, browsers
from ghostlight.desktop.scripts import command_script
from ghostlight.fitting.starter import write_credits
from ghostlight.install import removal, setting_up
from ghostlight.service import client


def plant(file):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("the user's")
    return file


@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_nothing_is_left_on_any_system(system, account_on, registry, home):
    account = account_on(system)
    setting_up.build_extensions()
    setting_up.join_desktop(account)
    command_script(account).place()
    settings.update(sensitivity="cautious")
    plant(paths.readings() / "model-8" / "3f" / "3f00.npy")
    plant(devices.gpu_builds_folder() / "cu124" / "llama_cpp" / "__init__.py")
    write_credits(home / "corpus")

    assert removal.uninstall(account, with_packs=False) == []
    assert not home.exists()
    assert not list(Path.home().iterdir())
    assert not registry


def test_a_running_daemon_is_stopped_and_its_files_go_too(cli, home):
    assert cli("setup").returncode == cli("start").returncode == 0
    assert cli("uninstall").returncode == 0
    assert client.current_status() is None
    assert not home.exists()


def test_fitted_packs_stay_unless_the_user_asks(cli, home):
    fitted = plant(paths.user_packs() / "mine" / "pack.json")
    assert "the packs that you fitted" in cli("uninstall").stdout
    assert fitted.exists()
    assert cli("uninstall", "--packs").returncode == 0
    assert not home.exists()


def test_other_files_in_the_same_folders_stay(account_on, home):
    account = account_on("linux")
    setting_up.build_extensions()
    setting_up.join_desktop(account)
    names = (
        "notes.txt",
        "bin/tool",
        "logs/other.log",
        "runtime/java",
        "extension/main.js",
        "surrogates/own.gguf",
        "corpus/own.jsonl",
    )
    others = {*(plant(home / name) for name in names), plant(Path.home() / ".config/autostart/other.desktop")}

    removal.uninstall(account, with_packs=True)
    assert {file for root in (home, Path.home()) for file in root.rglob("*") if file.is_file()} == others


def test_a_later_installation_in_another_home_keeps_its_browsers(account_on, empty_home, monkeypatch, tmp_path):
    account = account_on("linux")
    setting_up.join_desktop(account)
    with monkeypatch.context() as patch:
        patch.setenv(paths.HOME_VARIABLE, str(tmp_path))
        setting_up.join_desktop(account)
        theirs = [*browsers.registrations(account), *autostart.entries(account)]

    removal.uninstall(account, with_packs=False)
    assert all(entry.is_placed() for entry in theirs)
    assert not empty_home.exists()


def test_with_nothing_installed_it_succeeds_and_creates_nothing(cli, empty_home):
    assert cli("uninstall").returncode == 0
    assert not empty_home.exists()
