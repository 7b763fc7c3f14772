"""`ghostlight filter`, which a delivery agent runs on each message. Whatever goes wrong, the message comes out."""

import io
import os
import re
import shutil
import sys
import threading
from contextlib import suppress
from typing import IO, TYPE_CHECKING

import click

from ghostlight.cli.check import SENSITIVITIES
from ghostlight.cli.terminal import printable
from ghostlight.errors import GhostlightError
from ghostlight.readers.formats import HEADER_FIELD

if TYPE_CHECKING:
    from ghostlight.packs import PackInfo
    from ghostlight.results import Sensitivity

HEADER = "X-Ghostlight"
# EX_TEMPFAIL of sysexits.h: the agent keeps the message, and tries again later.
TRY_AGAIN_STATUS = 75
_OURS = re.compile(rb"%s[ \t]*:" % HEADER.encode(), re.IGNORECASE)


@click.command("filter")
@click.option("--sensitivity", type=click.Choice(SENSITIVITIES), help="How much evidence a mark needs.")
@click.option("--pack", metavar="NAME", help="Use this pack, without switching to it.")
@click.option(
    "--timeout", type=click.FloatRange(0), default=45, show_default=True, help="Seconds to wait for a verdict."
)
def mail_filter(sensitivity: "Sensitivity | None", pack: str | None, timeout: float) -> None:
    """Copy a message from standard input to standard output, with an X-Ghostlight header.

    For procmail, maildrop and Sieve. A header of that name that the sender wrote is removed, and no other byte changes.
    If the check fails, the header says not_checked.
    """
    from ghostlight.limits import MAX_MAIL_BYTES

    found = ["not_checked; error=timeout"]
    status = 0
    try:
        if sys.stdin is None or sys.stdout is None:
            raise OSError("standard input or output is closed")
        message = sys.stdin.buffer.read(MAX_MAIL_BYTES + 1)
        judging = threading.Thread(target=lambda: found.append(_verdict(message, sensitivity, pack)), daemon=True)
        judging.start()
        judging.join(timeout)
        copy_with_header(message, found[-1], sys.stdout.buffer)
        shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    except OSError as error:
        status = TRY_AGAIN_STATUS
        _warn(f"cannot copy the message: {error.strerror or error}")
    # A check that is stuck must not hold up the exit. An engine ends when its parent does.
    os._exit(status)


def copy_with_header(message: bytes, value: str, output: IO[bytes]) -> None:
    lines = io.BytesIO(message)
    line = lines.readline()
    if line.startswith(b"From ") and line.endswith(b"\n"):
        output.write(line)
        line = lines.readline()
    line_end = b"\r\n" if line.endswith(b"\r\n") else b"\n"
    # Above anything but a header, ours would change what the first line means.
    if re.match(HEADER_FIELD.encode(), line) or _OURS.match(line):
        output.write(f"{HEADER}: {value}".encode() + line_end)
    is_forged = False
    # Where lines end in LF, procmail reads on past a line that holds only CR LF, so that cannot end the search.
    while line not in (b"", b"\n", line_end):
        is_forged = is_forged if line[:1] in b" \t" else bool(_OURS.match(line))
        output.write(b"" if is_forged else line)
        line = lines.readline()
    output.write(line)
    shutil.copyfileobj(lines, output)


def _verdict(message: bytes, sensitivity: "Sensitivity | None", pack: str | None) -> str:
    """The header's value. It never holds a word of the sender's."""
    try:
        from ghostlight import settings
        from ghostlight.checking.session import Session
        from ghostlight.readers.inputs import read_entry
        from ghostlight.readers.item import ReadOptions
        from ghostlight.readers.source import Entry
        from ghostlight.results import Options

        chosen = settings.load(_warn)
        items = read_entry(Entry.in_memory("message", message), ReadOptions("eml"))
        options = Options(scan=True, sensitivity=sensitivity or chosen.sensitivity)
        with Session(_require_model) as session:
            [(_, document)] = session.check(items, options, pack or chosen.pack)
    except Exception as error:
        # Only our own errors are known not to quote the text, and agents log what we print.
        _warn(str(error) if isinstance(error, GhostlightError) else f"unexpected {type(error).__name__}")
        return "not_checked; error=failed"
    if document.error:
        return "not_checked; error=unreadable"
    return f"{document.verdict}; share={document.share:.2f}; marked={document.marked}; checked={document.checked}"


def _require_model(pack: "PackInfo") -> None:
    """Mail must not wait for a download."""
    from ghostlight.engine.install import is_installed

    if not is_installed(pack):
        raise GhostlightError("the model is not installed for this user: run `ghostlight setup`")


def _warn(warning: str) -> None:
    with suppress(OSError):
        click.echo(f"ghostlight filter: {printable(warning)}", err=True)
