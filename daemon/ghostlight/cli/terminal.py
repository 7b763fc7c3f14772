"""Text from outside, made safe to print."""

import re

# Control characters, which begin escape sequences; marks that reorder a line; and undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """On one line."""
    return harmless(" ".join(str(text).split()))


def harmless(text: str) -> str:
    """With its white space as it was."""
    return _UNPRINTABLE.sub("\ufffd", text)
