"""The README's first command, run for real in a clean home, and the offline bundle that its installation makes."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import platformdirs.macos
import platformdirs.unix
import pytest

from ghostlight import paths, settings
from ghostlight.desktop.installer.engine_wheels import INDEX_VARIABLE, PACKAGE
from ghostlight.desktop.repacking import repack
from ghostlight.service import client, pairing
from tests.harness import PATIENCE, link_surrogates
from tests.samples import GENERATED

INSTALLER = paths.bundled("installer")
NO_NETWORK = ["unshare", "--map-root-user", "--net"]

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it runs the Linux installer")


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=10 * PATIENCE, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def new_user(monkeypatch, tmp_path):
    """With the default home, and a space in its path."""
    user = tmp_path / "new user"
    user.mkdir()
    monkeypatch.setenv("HOME", str(user))
    monkeypatch.setenv("PATH", f"{user}/.local/bin:/usr/bin:/bin")
    monkeypatch.setenv("GHOSTLIGHT_PYTHON", sys.executable)
    monkeypatch.delenv(paths.HOME_VARIABLE)
    return user


def test_install_upgrade_bundle_and_uninstall(new_user, surrogate_files, tmp_path, monkeypatch):
    # The engine under test stands in for the makers' wheel, and the converted model for its download.
    repack(distribution(PACKAGE), Path(os.environ[INDEX_VARIABLE], "cpu"))
    link_surrogates(surrogate_files, paths.home())

    said = run("sh", INSTALLER / "install.sh", "--engine", "cpu", cwd="/")
    assert "Likely AI" in said
    assert "Load unpacked" in said
    assert "problem" not in run("ghostlight", "doctor")
    assert not list(paths.home().glob("runtime/environment/lib/*/site-packages/torch"))

    first_daemon, first_pairing = client.current_status().pid, pairing.read()
    settings.update(sensitivity="cautious")
    assert "Engine:" not in run("sh", INSTALLER / "install.sh"), "a working engine is kept"
    assert client.current_status().pid != first_daemon
    assert (pairing.read(), settings.read().sensitivity) == (first_pairing, "cautious")

    bundle = tmp_path / "the bundle"
    run("ghostlight", "bundle", bundle)
    assert len(list(bundle.glob("extensions/*"))) == 3
    run("ghostlight", "uninstall")
    assert not list(new_user.iterdir())

    if subprocess.run([*NO_NETWORK, "true"]).returncode:
        pytest.skip("cannot make a network namespace here, so the bundle was not installed")
    monkeypatch.delenv("XDG_CACHE_HOME")
    install = shlex.join(["sh", str(bundle / "install.sh")])
    answer = run(*NO_NETWORK, "sh", "-c", f"{install} >&2 && ghostlight check --json -", input=GENERATED[0])
    assert json.loads(answer)["passages"][0]["score"] is not None
    shutil.rmtree(bundle)
    run("ghostlight", "uninstall")
    assert not list(new_user.iterdir())


@pytest.fixture
def scripts_alone(tmp_path):
    """The shell script, beside an install.py that only reports how it was started."""
    folder = shutil.copytree(INSTALLER, tmp_path / "installer")
    (folder / "install.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    return folder


def write_program(file, body):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!/bin/sh\n{body}\n")
    file.chmod(0o755)


@pytest.mark.parametrize(
    ("uname", "folders"), [("Linux", platformdirs.unix.Unix), ("Darwin", platformdirs.macos.MacOS)]
)
def test_the_script_and_the_package_agree_on_the_home(uname, folders, new_user, scripts_alone):
    write_program(new_user / ".local/bin/uname", f"echo {uname}")
    arguments = json.loads(run("sh", scripts_alone / "install.sh", "--no-desktop"))
    assert arguments == ["--home", folders("ghostlight").user_data_dir, "--no-desktop"]


@pytest.mark.skipif(shutil.which("pwsh") is None, reason="PowerShell is not installed")
def test_the_windows_script_finds_a_python_or_names_the_one_it_needs(scripts_alone, monkeypatch, tmp_path):
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "app data"))
    monkeypatch.setenv("GHOSTLIGHT_PYTHON", sys.executable)
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    monkeypatch.delenv(paths.HOME_VARIABLE)
    command = ["pwsh", "-NoProfile", "-File", scripts_alone / "install.ps1", "--no-desktop", "--engine", "cpu"]
    assert json.loads(run(*command)) == ["--home", str(tmp_path / "app data/ghostlight"), *command[-3:]]

    (scripts_alone / "python-version").write_text("3.99\n")
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert "this bundle needs Python 3.99" in result.stderr


def test_with_no_suitable_python_uv_brings_one_into_the_home(new_user, scripts_alone):
    (scripts_alone / "suitable.py").write_text("import os, sys; sys.exit('FETCHED' not in os.environ)")
    write_program(new_user / "fetched/bin/python3", f'FETCHED=1 exec {shlex.quote(sys.executable)} "$@"')
    uv = 'mkdir -p "$UV_PYTHON_INSTALL_DIR" && cp -R "$HOME/fetched" "$UV_PYTHON_INSTALL_DIR/cpython-$4"'
    write_program(new_user / ".local/bin/uv", uv)
    assert "--home" in run("sh", scripts_alone / "install.sh")
    assert list(paths.home().glob("runtime/python/cpython-3.1?/bin/python3"))


def test_a_python_that_cannot_be_fetched_is_named_with_the_remedy(new_user, scripts_alone):
    (scripts_alone / "suitable.py").write_text("raise SystemExit(1)")
    write_program(new_user / ".local/bin/uv", "exit 1")
    result = subprocess.run(["sh", scripts_alone / "install.sh"], capture_output=True, text=True)
    assert result.returncode == 1
    assert "python3-venv" in result.stderr


def test_a_bundle_uses_the_python_that_it_carries_or_names_the_one_it_needs(new_user, scripts_alone):
    (scripts_alone / "python-version").write_text("3.99\n")
    result = subprocess.run(["sh", scripts_alone / "install.sh"], capture_output=True, text=True)
    assert "this bundle needs Python 3.99" in result.stderr

    carried = scripts_alone / "python/cpython-3.99/bin/python3"
    write_program(carried, 'echo "$0"')
    carried.chmod(0o644)
    assert str(paths.home() / "runtime/python/cpython-3.99") in run("sh", scripts_alone / "install.sh")


def test_a_bundle_never_overwrites_a_folder(cli, tmp_path):
    (tmp_path / "notes.txt").write_text("the user's")
    assert cli("bundle", tmp_path).stderr == f"Error: {tmp_path} already exists: name a new or empty folder\n"


def test_the_installer_needs_only_the_standard_library():
    script = (
        f"import sys; sys.path.append({str(INSTALLER.parent / 'daemon')!r}); import ghostlight.desktop.installer.main"
    )
    run(sys.executable, "-I", "-S", "-c", script)
