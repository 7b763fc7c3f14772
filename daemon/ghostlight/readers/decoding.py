"""From the bytes of a file that declares no encoding to its text."""

import webencodings

from ghostlight.errors import InputError

BINARY = "binary, or in a format that Ghostlight does not read"
# English has too few accents to tell more code pages apart.
_USUAL = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman")


def decode_text(content: bytes, encoding: str | None = None) -> str:
    """Without a byte-order mark. `encoding` is a codec for what is not Unicode, since one run may hold both."""
    import chardet

    found = chardet.detect(content, include_encodings=_USUAL, max_bytes=len(content) or 1)["encoding"]
    codec = found if found and found.lower().startswith("utf") else encoding or found
    if not codec and b"\0" in content:
        raise InputError(BINARY)
    return content.decode(codec or "utf-8", "replace").removeprefix("\ufeff")


def codec_name(label: str) -> str:
    """Python's name for an encoding, from any label that browsers know. Raises ValueError."""
    encoding = webencodings.lookup(label) or webencodings.lookup(label.replace("-", ""))
    if not encoding:
        raise ValueError(f"{label!r} is not an encoding that browsers know, such as windows-1252 or utf-16le")
    return str(encoding.codec_info.name)


def whole_characters(text: str) -> str:
    """Joins pairs of UTF-16 surrogates. Half of a pair becomes one replacement character."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
