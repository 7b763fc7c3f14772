"""Ghostlight marks the paragraphs that a language model probably wrote."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ghostlight.api import CheckedDocument, CheckedPassage, CheckedSentence, GhostlightError, check, check_file

__all__ = ["CheckedDocument", "CheckedPassage", "CheckedSentence", "GhostlightError", "check", "check_file"]
__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    """Every command imports this package, so the calls are imported when first used."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from ghostlight import api

    return getattr(api, name)
