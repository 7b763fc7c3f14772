import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from ghostlight import settings
from ghostlight.desktop import autostart, browsers
from ghostlight.desktop.placement import Account
from ghostlight.install import setting_up
from ghostlight.service import client
from ghostlight.storage import locked
from tests.harness import COMMAND, PATIENCE


def test_setup_joins_the_desktop_and_a_repeat_keeps_the_users_choices(cli, home):
    account = Account.current()
    first = cli("setup")
    assert first.returncode == 0, first.stderr
    assert all(entry.is_placed() for entry in browsers.registrations(account))
    assert autostart.is_enabled(account)
    named = [Path(line.partition("pick ")[2]) for line in first.stdout.splitlines() if "pick " in line]
    assert len(named) == 3
    assert all(path.exists() for path in named)

    assert cli("autostart", "off").stdout == "Starting at login is off.\n"
    settings.update(sensitivity="cautious")
    assert cli("setup").returncode == 0
    assert not autostart.is_enabled(account)
    assert settings.read().sensitivity == "cautious"


def test_no_desktop_places_nothing_outside_the_home(cli, home):
    assert cli("setup", "--no-desktop").returncode == 0
    assert not list(Path.home().iterdir())


def test_damaged_settings_are_named_and_kept(cli, home):
    settings.file().write_text("{broken")
    result = cli("setup", "--no-desktop")
    assert result.returncode == 0
    assert str(settings.file()) in result.stderr
    assert settings.file().read_text() == "{broken"


def test_a_second_setup_waits_for_the_first(home):
    with locked(setting_up.lock_file()):
        second = subprocess.Popen([*COMMAND, "setup", "--no-desktop"], stdout=subprocess.PIPE, text=True)
        assert "Another set-up is running" in second.stdout.readline()
        assert not (home / "extension").exists()
    assert "is ready" in second.communicate(timeout=PATIENCE)[0]
    assert second.returncode == 0


def test_start_leaves_one_daemon_running(cli, home):
    assert (
        cli("start").stdout
        == cli("start").stdout
        == f"Ghostlight is running (process {client.current_status().pid}).\n"
    )


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ([*COMMAND, "setup", "--no-desktop"], "No space left on device"),
        (["sh", str(Path(__file__).parents[2] / "installer/install.sh")], "has 0 MB free, and installing needs"),
    ],
    ids=["setup", "installer"],
)
def test_a_full_disk_is_named_in_one_line(command, message, home, tmp_path):
    small = shlex.quote(str(tmp_path))
    mount = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    prepare = f"mount -t tmpfs -o size=32k none {small} && cp -R {shlex.quote(str(home))}/. {small}"
    if sys.platform != "linux" or subprocess.run([*mount, prepare], capture_output=True).returncode:
        pytest.skip("cannot mount a small disk here")
    result = subprocess.run(
        [*mount, f"{prepare} && {shlex.join(command)}"],
        env=os.environ | {"GHOSTLIGHT_HOME": str(tmp_path), "GHOSTLIGHT_PYTHON": sys.executable},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert message in line
