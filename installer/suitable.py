"""Succeeds if the Python that runs it can hold Ghostlight. Any Python 3 may be asked."""

import shutil
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

OLDEST = (3, 11)
# Beyond this one a dependency, pycld2, has no wheels and must be compiled.
NEWEST_WITH_WHEELS = (3, 13)


def is_suitable() -> bool:
    version = sys.version_info[:2]
    # What the Microsoft Store's Python writes to AppData and the registry is hidden from browsers.
    if "WindowsApps" in sys.base_prefix:
        return False
    pinned_by_bundle = Path(__file__).with_name("python-version")
    if pinned_by_bundle.exists():
        return pinned_by_bundle.read_text().split() == ["{}.{}".format(*version)]
    can_compile = shutil.which("c++") and Path(sysconfig.get_path("include"), "Python.h").exists()
    has_pip = find_spec("ensurepip") is not None
    return has_pip and version >= OLDEST and bool(version <= NEWEST_WITH_WHEELS or can_compile)


if __name__ == "__main__":
    sys.exit(not is_suitable())
