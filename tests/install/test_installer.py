"""The README's first command, run for real in a clean home, over the first release and from an offline bundle."""

import json
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import closing
from pathlib import Path

import platformdirs.macos
import platformdirs.unix
import pytest

from ghostlight import paths, settings
from ghostlight.engine.install import install_pack
from ghostlight.install import bootstrap
from ghostlight.install.layout import Runtime
from ghostlight.packs import find_pack
from ghostlight.service import client, pairing
from tests.conftest import MODEL_CACHE
from tests.harness import PATIENCE, link_surrogates, run_cli
from tests.samples import GENERATED

INSTALLER = paths.bundled("installer")
LIBRARIES = str(Path(pytest.__file__).parents[1])
FIRST_RELEASE = "006cf7f"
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


def test_the_first_release_upgrades_in_place_and_keeps_settings_pairing_and_packs(new_user, surrogate_files, tmp_path):
    archive = tmp_path / "release.tar"
    if subprocess.run(["git", "-C", INSTALLER.parent, "archive", "-o", archive, FIRST_RELEASE]).returncode:
        pytest.skip("this checkout lacks the history")
    run("tar", "-xf", archive, "-C", tmp_path)
    shutil.copytree(tmp_path / "models/smollm2-135m", paths.user_packs() / "mine")
    with pytest.MonkeyPatch.context() as patch:
        fitted = find_pack("mine")
        patch.setenv(paths.HOME_VARIABLE, str(MODEL_CACHE))
        model_files = {*surrogate_files, *install_pack(fitted)}
    link_surrogates(model_files, paths.home())
    # The environment borrows the tests' libraries and engine. The bundle's test installs them all for real.
    environment = Runtime(paths.home()).environment
    venv.create(environment, symlinks=True)
    Path(sysconfig.get_path("purelib", vars={"base": environment}), "tests.pth").write_text(LIBRARIES)

    run("sh", tmp_path / "installer/install.sh")
    run("ghostlight", "config", "sensitivity", "cautious")
    run("ghostlight", "config", "pack", "mine")
    old_daemon = client.current_status().pid
    stored = {file: file.read_bytes() for file in (settings.file(), pairing.file(), *fitted.folder.iterdir())}

    said = run("sh", INSTALLER / "install.sh", cwd="/")
    assert "Engine: trying" not in said, "a working engine is kept"
    assert "Load unpacked" in said
    assert {file: file.read_bytes() for file in stored} == stored
    assert client.current_status().pid != old_daemon
    assert client.current_status().pack == "mine"
    assert "set-up measured CPU" in run("ghostlight", "doctor")
    assert json.loads(run("ghostlight", "check", "--json", "-", input=GENERATED[0]))["passages"][0]["marked"]
    run("ghostlight", "uninstall", "--packs")
    assert not list(new_user.iterdir())


def test_a_bundle_installs_without_a_network_or_a_compiler(new_user, surrogate_files, tmp_path, monkeypatch):
    if subprocess.run([*NO_NETWORK, "true"]).returncode:
        pytest.skip("cannot make a network namespace here")
    bundle = tmp_path / "the bundle"
    run_cli(link_surrogates(surrogate_files, tmp_path / "home"), "bundle", bundle, check=True, timeout=10 * PATIENCE)
    assert len(list(bundle.glob("extensions/*"))) == 3

    monkeypatch.delenv("XDG_CACHE_HOME")
    for compiler in ("CC", "CXX"):
        monkeypatch.setenv(compiler, "false")
    said = run(*NO_NETWORK, "sh", bundle / "install.sh")
    assert "trying the ready-made cpu build" in said
    assert "Likely" in said
    assert not list(paths.home().glob("runtime/environment/lib/*/site-packages/torch"))
    shutil.rmtree(bundle)
    run("ghostlight", "uninstall")
    assert not list(new_user.iterdir())


def test_a_new_environment_has_pip_and_notes_a_cache_of_its_own_making(new_user, monkeypatch):
    monkeypatch.delenv("XDG_CACHE_HOME")
    runtime = Runtime(paths.home())
    bootstrap._create(runtime, pip_wheel=None)
    assert runtime.cache_note.read_text() == str(new_user / ".cache/pip")


def test_a_second_installer_waits_for_the_first(new_user):
    with (
        closing(bootstrap._lock(Runtime(paths.home()).lock_file)),
        subprocess.Popen(["sh", INSTALLER / "install.sh"], stdout=subprocess.PIPE, text=True) as second,
    ):
        assert second.stdout.readline() == "Waiting for another installer.\n"
        second.kill()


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
    script = f"import sys; sys.path.append({str(INSTALLER.parent / 'daemon')!r}); import ghostlight.install.bootstrap"
    run(sys.executable, "-I", "-S", "-c", script)
