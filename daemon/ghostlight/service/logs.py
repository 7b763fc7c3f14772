"""The daemon's log. It records events and faults, never what was checked."""

import logging
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from ghostlight import limits, paths


def file() -> Path:
    return paths.home() / "logs" / "daemon.log"


class TextFreeFormatter(logging.Formatter):
    """Leaves out whatever could quote a user's text: exceptions' messages, and what libraries add to theirs."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.partition(".")[0] == "ghostlight"
        message = record.getMessage() if ours else f"from {record.name}, {record.filename}:{record.lineno}"
        lines = [f"{self.formatTime(record)} {record.levelname} {message}"]
        if record.exc_info and (error := record.exc_info[1]):
            lines += [*(frame.rstrip() for frame in traceback.format_tb(error.__traceback__)), type(error).__name__]
        return "\n".join(lines)


def start_logging() -> None:
    """Log to the file and to standard error."""
    # A windowless Python on Windows has no standard error.
    handlers: list[logging.Handler] = [logging.StreamHandler()] if sys.stderr else []
    # On a full disk the log is lost, and the daemon serves on.
    logging.raiseExceptions = False
    with suppress(OSError):
        file().parent.mkdir(parents=True, exist_ok=True)
        handlers.append(RotatingFileHandler(file(), maxBytes=limits.MAX_LOG_BYTES, backupCount=1, encoding="utf-8"))
    for handler in handlers:
        handler.setFormatter(TextFreeFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=handlers, force=True)
    logging.getLogger("ghostlight").setLevel(logging.INFO)
