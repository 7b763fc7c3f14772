"""The calls for Python programs. They use the daemon if it runs, and otherwise keep a model loaded until exit."""

import atexit
import os
import re
import threading
import warnings
from collections.abc import Iterable
from typing import get_args

from ghostlight import settings
from ghostlight.checking.records import CheckedDocument, CheckedPassage, CheckedSentence
from ghostlight.checking.session import Session
from ghostlight.cli.progress import fetch_model
from ghostlight.errors import GhostlightError, InputError
from ghostlight.readers.decoding import codec_name
from ghostlight.readers.document import Block, Document
from ghostlight.readers.formats import Format
from ghostlight.readers.inputs import read_input, within_limits
from ghostlight.readers.item import Item, ReadOptions
from ghostlight.results import Options, Sensitivity

__all__ = ["CheckedDocument", "CheckedPassage", "CheckedSentence", "GhostlightError", "check", "check_file"]

_session = Session(fetch_model)
_lock = threading.Lock()
atexit.register(_session.close)


def check(
    text: str,
    *,
    mail: bool = False,
    scan: bool = False,
    sensitivity: Sensitivity | None = None,
    pack: str | None = None,
) -> CheckedDocument:
    """Check one text. Offsets point into it. The arguments are the options of `ghostlight check`.

    Raises GhostlightError if the text is past a limit, or the model cannot be run.
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}: check_file reads files")
    # Surrogates cannot be sent to the daemon. Replacing each on its own keeps the offsets.
    valid = re.sub("[\ud800-\udfff]", "\ufffd", text)
    item = within_limits(Item("text", Document([Block("0", valid)], "mail" if mail else "page"), locate_by="line"))
    [document] = _checked([item], scan, sensitivity, pack)
    if document.error:
        raise InputError(document.error)
    return document


def check_file(
    path: str | os.PathLike[str],
    *,
    format: Format | None = None,
    encoding: str | None = None,
    column: str | None = None,
    exclude: Iterable[str] = (),
    mail: bool = False,
    quoted: bool = False,
    attachments: bool = False,
    scan: bool = False,
    sensitivity: Sensitivity | None = None,
    pack: str | None = None,
) -> list[CheckedDocument]:
    """Check each document in a file or a folder. The arguments are the options of `ghostlight check`.

    What cannot be read gets a result with the cause in `error`. Raises GhostlightError if the model cannot be run.
    """
    _require("format", format, Format)
    globs = (exclude,) if isinstance(exclude, str) else tuple(exclude)
    codec = codec_name(encoding) if encoding else None
    reading = ReadOptions(format, codec, "mail" if mail else "page", quoted, attachments, column, globs)
    return _checked(read_input(os.fspath(path), reading), scan, sensitivity, pack)


def _checked(
    items: Iterable[Item], scan: bool, sensitivity: Sensitivity | None, pack: str | None
) -> list[CheckedDocument]:
    _require("sensitivity", sensitivity, Sensitivity)
    chosen = settings.load(warnings.warn)
    options = Options(scan=scan, sensitivity=sensitivity or chosen.sensitivity)
    with _lock:
        return [answer.document for answer in _session.check(items, options, pack or chosen.pack)]


def _require(name: str, value: str | None, choices: object) -> None:
    if value is not None and value not in get_args(choices):
        raise ValueError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}")
