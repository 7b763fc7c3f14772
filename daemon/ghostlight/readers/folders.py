"""The files under a folder, in the order that a person would sort them. Nothing is locked, moved or written."""

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from functools import partial
from itertools import accumulate, count
from pathlib import Path
from typing import IO

from ghostlight.readers.formats import Format, format_by_suffix
from ghostlight.readers.item import Item, ReadOptions, failure
from ghostlight.readers.source import Entry

# Hidden files, Word's lock files, and what macOS and Windows leave in folders and archives.
_CLUTTER = re.compile(r"(?:^|/)(?:\.(?!\.?/)|~\$|(?:__MACOSX|Thumbs\.db|desktop\.ini)(?:/|$))")
# A Maildir names a message by its time of arrival and its host, which can look like a suffix.
_ARRIVAL = re.compile(r"\d{9,}\.")
_DIGITS = re.compile(r"(\d+)")


def is_excluded(path: str, globs: Iterable[str]) -> bool:
    """A glob may match any run of the path's parts."""
    parts = path.split("/")
    runs = [run for start in range(len(parts)) for run in accumulate(parts[start:], "{}/{}".format)] if globs else []
    return any(fnmatch(run, glob.removeprefix("./").rstrip("/")) for glob in globs for run in runs)


def is_clutter(path: str) -> bool:
    return bool(_CLUTTER.search(path))


def natural_order(name: str) -> list[tuple[str, int]]:
    """Puts "essay 2" before "essay 10"."""
    pieces = _DIGITS.split(name.casefold())
    return [(text, int(digits)) for text, digits in zip(pieces[::2], [*pieces[1::2], "0"], strict=True)]


def folder_entries(top: Path, options: ReadOptions) -> Iterator[Entry | Item]:
    """An item stands for what cannot be opened."""
    numbers = count(1)
    folders = [top]
    while folders:
        folder = folders.pop()
        below = []
        try:
            for path, form in _children(folder, options):
                if is_excluded(path.as_posix().removeprefix(f"{top.parent.as_posix()}/"), options.exclude):
                    continue
                # Opening one that has gone gives the cause.
                if path.is_file() or not path.exists():
                    number = next(numbers) if form in ("eml", "emlx") else None
                    yield Entry(str(path), partial(_open, path), _size(path), form, number)
                elif path.is_dir() and not path.is_symlink():
                    below.append(path)
                else:
                    yield Item(str(path), problem="a link to a folder" if path.is_dir() else "not a regular file")
        except OSError as error:
            yield failure(str(folder), error)
        folders += reversed(below)


def _children(folder: Path, options: ReadOptions) -> Iterator[tuple[Path, Format | None]]:
    """Each with its format, where its place tells. A mail program's own indexes are passed over."""
    names = sorted(os.listdir(folder), key=lambda name: (natural_order(name), name))  # noqa: PTH208
    is_maildir = (folder / "cur").is_dir() or {"new", "tmp"} <= set(names)
    in_apple_mailbox = any(part.endswith(".mbox") for part in folder.absolute().parts)
    if is_maildir:
        messages = sorted([*folder.glob("cur/[!.]*"), *folder.glob("new/[!.]*")], key=lambda file: file.name)
        for file in messages:
            yield file, "eml" if _ARRIVAL.match(file.name) else format_by_suffix(file.name) or "eml"
    for name in names:
        path = folder / name
        if is_maildir:
            if name not in ("cur", "new", "tmp") and (path.is_dir() or format_by_suffix(name)):
                yield path, None
        elif is_clutter(name):
            continue
        elif not in_apple_mailbox or "Attachments" in folder.parts:
            yield path, None
        elif form := "mbox" if name == "mbox" else path.is_file() and format_by_suffix(name):
            yield path, form
        elif path.is_dir() and (name != "Attachments" or options.attachments):
            yield path, None


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return 0
