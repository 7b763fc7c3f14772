"""Installs or upgrades Ghostlight from a checkout or an offline bundle."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distributions
from pathlib import Path

from ghostlight.desktop.installer.bundle_layout import Bundle, this_platform
from ghostlight.desktop.installer.engine import EngineInstaller
from ghostlight.desktop.installer.engine_wheels import EngineWheels, pinned_version
from ghostlight.desktop.installer.hardware import ENGINE_CHOICES, Hardware
from ghostlight.desktop.installer.lock import one_at_a_time
from ghostlight.desktop.installer.packages import build_wheel, install_wheel
from ghostlight.desktop.installer.runtime import Runtime
from ghostlight.errors import GhostlightError
from ghostlight.storage import replacing

# The environment, the model's download and its converted form, with a margin.
NEEDED_MEGABYTES = 1000
INTERRUPTED = 130


def main(source: Path) -> int:
    parser = argparse.ArgumentParser(prog="install", description=__doc__)
    parser.add_argument("--no-desktop", action="store_true", help="register with no browser, and do not start at login")
    parser.add_argument(
        "--engine", choices=ENGINE_CHOICES, help="the build of llama.cpp (default: the best that runs here)"
    )
    parser.add_argument("--home", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    runtime = Runtime(options.home.expanduser().absolute())
    os.environ["GHOSTLIGHT_HOME"] = str(runtime.home)
    # Packages that these point to would pass for installed, and be missing at the next login.
    for name in ("PYTHONPATH", "PYTHONHOME"):
        os.environ.pop(name, None)
    try:
        with one_at_a_time(runtime.lock_file):
            _install(runtime, source, options.engine)
            finish = ["finish-install", *(["--no-desktop"] if options.no_desktop else [])]
            return subprocess.run([runtime.python, "-P", "-m", "ghostlight", *finish]).returncode
    except (GhostlightError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped. Run the installer again to finish.", file=sys.stderr)
        return INTERRUPTED


def _install(runtime: Runtime, source: Path, engine_choice: str | None) -> None:
    bundle = Bundle(source) if Bundle(source).wheels.is_dir() else None
    if bundle:
        _use_only(bundle)
    print(f"Installing Ghostlight in {runtime.home}", flush=True)
    if not runtime.is_current():
        _require_space(runtime.home)
        runtime.stop_daemon()
        runtime.create(bundle.wheel("pip") if bundle else None)
    with tempfile.TemporaryDirectory(prefix="ghostlight-") as scratch:
        if bundle:
            wheel = bundle.wheel("ghostlight")
        else:
            wheel = build_wheel(runtime.python, "build Ghostlight's wheel", Path(scratch), source)
        runtime.stop_daemon()
        engine = _engine_installer(runtime, wheel, bundle)
        if engine_choice or not engine.is_settled():
            engine.install(engine_choice)
        print("Installing the other libraries.", flush=True)
        install_wheel(runtime.python, "install Ghostlight", wheel)
    for model_file in bundle.surrogates.iterdir() if bundle else []:
        with replacing(runtime.home / model_file.relative_to(source)) as draft:
            shutil.copyfile(model_file, draft)


def _use_only(bundle: Bundle) -> None:
    made_for = bundle.platform_file.read_text().strip()
    if made_for != this_platform():
        raise GhostlightError(f"this bundle is for {made_for}, and this computer is {this_platform()}")
    os.environ.update(PIP_NO_INDEX="1", PIP_FIND_LINKS=bundle.wheels.as_uri(), PIP_CONFIG_FILE=os.devnull)


def _require_space(home: Path) -> None:
    free = shutil.disk_usage(home).free // 1_000_000
    if free < NEEDED_MEGABYTES:
        raise GhostlightError(
            f"the disk of {home} has {free} MB free, and installing needs {NEEDED_MEGABYTES} MB. "
            "Free some space, or set GHOSTLIGHT_HOME to a folder on another disk"
        )


def _engine_installer(runtime: Runtime, wheel: Path, bundle: Bundle | None) -> EngineInstaller:
    (ghostlight,) = distributions(path=[str(wheel)])
    version = pinned_version(ghostlight)
    if bundle:
        wheels = EngineWheels(runtime.python, version, str(bundle.engines))
    else:
        wheels = EngineWheels.from_usual_index(runtime.python, version)
    return EngineInstaller(wheels, Hardware.detect(), runtime.home, may_compile=bundle is None)
