"""Succeeds if the Python that runs it can hold Ghostlight. Any Python 3 may be asked."""

import sys
from importlib.util import find_spec
from pathlib import Path

OLDEST = (3, 11)
NEWEST = (3, 14)  # For which every library has wheels.


def is_suitable() -> bool:
    version = sys.version_info[:2]
    # What the Microsoft Store's Python writes to AppData and the registry is hidden from browsers.
    if "WindowsApps" in sys.base_prefix:
        return False
    pinned_by_bundle = Path(__file__).with_name("python-version")
    if pinned_by_bundle.exists():
        return pinned_by_bundle.read_text().split() == ["{}.{}".format(*version)]
    return OLDEST <= version <= NEWEST and find_spec("ensurepip") is not None


if __name__ == "__main__":
    sys.exit(not is_suitable())
