import errno
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ghostlight import settings
from ghostlight.errors import GhostlightError

DAMAGED = [b"", b'{"port": 12', b"\xff\xfe{", b"[]", b'{"format": 2}', b'{"prot": 20000}', b'{"port": 80}']


def test_only_the_format_and_changed_values_are_stored():
    assert settings.read() == settings.Settings()
    settings.update(sensitivity="cautious")
    settings.update(port=23456)
    assert json.loads(settings.file().read_text()) == {"format": 1, "port": 23456, "sensitivity": "cautious"}


@pytest.mark.parametrize("content", DAMAGED)
def test_a_damaged_file_is_named_and_never_overwritten(empty_home, content):
    empty_home.mkdir()
    settings.file().write_bytes(content)
    warnings = []
    assert settings.load(warnings.append) == settings.Settings()
    assert str(settings.file()) in warnings[0]
    with pytest.raises(GhostlightError, match=r"settings\.json"):
        settings.update(port=23456)
    assert settings.file().read_bytes() == content


def test_a_failed_write_is_one_line_and_leaves_the_old_settings(monkeypatch):
    def disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = settings.update(port=23456)
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(GhostlightError, match="No space left"):
        settings.update(port=23457)
    assert settings.read() == before


def test_config_sets_shows_and_undoes(cli):
    assert cli("config", "port", "23456").returncode == 0
    assert "port = 23456" in cli("config").stdout.splitlines()
    assert cli("config", "port", "default").returncode == 0
    assert cli("config", "port").stdout == "default\n"


@pytest.mark.parametrize(
    ("name", "value", "remedy"),
    [("port", "80", "1024"), ("sensitivity", "high", "cautious"), ("pack", "nothing", "nothing"), ("x", "1", "port")],
)
def test_config_refuses_a_bad_value_in_one_line(cli, name, value, remedy):
    result = cli("config", name, value)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert remedy in line
    assert not settings.file().exists()


def test_changes_made_at_once_are_all_kept(monkeypatch):
    changes = {"port": 23456, "sensitivity": "cautious", "device": "cpu"}
    monkeypatch.setattr(os, "fsync", lambda _: time.sleep(0.1))  # A slow disk makes them overlap.
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: settings.update(**{name: changes[name]}), changes))
    assert settings.read() == settings.Settings(**changes)
