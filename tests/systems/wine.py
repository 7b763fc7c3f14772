"""Runs the walk-through with a Windows Python under Wine.

    python -m tests.systems.wine

It needs `wine`, `xvfb-run` and `micromamba`. Everything is real but llama.cpp, and install.ps1, since Wine has no
PowerShell: install.py is started as that script would start it.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import platformdirs

from tests.harness import temporary_home
from tests.install.small_engine import write_wheel

HERE = Path(__file__).resolve().parent
CACHE = platformdirs.user_cache_path("ghostlight-tests", appauthor=False) / "wine"
# The model is put in the home first, which spares its download.
START_INSTALLER = """
import os, shutil, subprocess, sys
home = os.environ["GHOSTLIGHT_HOME"]
shutil.copytree(sys.argv[1], os.path.join(home, "surrogates"), dirs_exist_ok=True)
sys.exit(subprocess.call([sys.executable, "-I", "-B", sys.argv[2], "--home", home]))
"""


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


def main():
    python = CACHE / "python" / "python.exe"
    if not python.exists():
        create = ["micromamba", "create", "-y", "-p", python.parent, "--platform=win-64", "-c", "conda-forge"]
        # Later Pythons copy files with a call that Wine 8 lacks.
        subprocess.run([*create, "python=3.11"], check=True)
    with tempfile.TemporaryDirectory() as scratch, temporary_home() as home:
        stand_in = {"sitecustomize.py": (HERE / "empty_llama.py").read_text()}
        write_wheel(Path(scratch, "index", "cpu"), "stand-in", more_files=stand_in)
        variables = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "XDG_"))} | {
            "WINEPREFIX": f"{scratch}/prefix",
            "WINEDEBUG": "-all",
            # numpy needs Microsoft's own C library, which comes with this Python. The others are not wanted.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe,vulkan-1=",
            "LC_ALL": "C.UTF-8",
            "GHOSTLIGHT_ENGINE_INDEX": on_windows(f"{scratch}/index"),
            # Wine's cmd ignores chcp, so a name beyond ASCII cannot be tried.
            "GHOSTLIGHT_HOME": r"C:\scratch\Zo's 100% home & more",
            "PIP_ONLY_BINARY": "llama-cpp-python",
            "PIP_CACHE_DIR": on_windows(CACHE / "pip"),
        }
        (CACHE / "pip").mkdir(exist_ok=True)
        places = (home / "surrogates", HERE.parents[1] / "installer" / "install.py")
        installer = [on_windows(python), "-c", START_INSTALLER, *map(on_windows, places)]
        command = ["xvfb-run", "--auto-servernum", "wine", python, on_windows(HERE / "walk_through.py"), *installer]
        try:
            # Wine's Python cannot take every kind of file as a standard stream, but it can take pipes.
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            with subprocess.Popen(["wine", "winecfg", "/v", "win10"], env=variables, **pipes) as configuring:
                configuring.wait()
            subprocess.run(["wineserver", "--wait"], env=variables)
            with subprocess.Popen(command, env=variables, text=True, errors="replace", **pipes) as wine:
                for line in wine.stdout:
                    print(line, end="", flush=True)
        finally:
            subprocess.run(["wineserver", "--kill"], env=variables)
            subprocess.run(["wineserver", "--wait"], env=variables)
    return wine.returncode


if __name__ == "__main__":
    sys.exit(main())
