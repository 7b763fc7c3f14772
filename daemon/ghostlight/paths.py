"""Where Ghostlight's own files live. GHOSTLIGHT_HOME moves all of them."""

import os
from pathlib import Path

import platformdirs

HOME_VARIABLE = "GHOSTLIGHT_HOME"


def home() -> Path:
    moved = os.environ.get(HOME_VARIABLE)
    return Path(moved).expanduser().absolute() if moved else platformdirs.user_data_path("ghostlight", appauthor=False)


def surrogates() -> Path:
    """Converted GGUF files."""
    return home() / "surrogates"


def user_packs() -> Path:
    return home() / "packs"


def readings() -> Path:
    """The model's readings of a corpus, from which an interrupted fit resumes."""
    return home() / "readings"


def bundled(folder: str) -> Path:
    """`extension` or `models`: at the top of a checkout, and inside the package in a wheel."""
    package = Path(__file__).parent
    in_wheel = package / "bundled" / folder
    return in_wheel if in_wheel.is_dir() else package.parents[1] / folder
