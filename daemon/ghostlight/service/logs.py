"""The daemon's log. It records events and faults, never what was checked."""

import logging
import logging.handlers
import sys
import traceback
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
    file().parent.mkdir(parents=True, exist_ok=True)
    handlers: list[logging.Handler] = [
        logging.handlers.RotatingFileHandler(file(), maxBytes=limits.MAX_LOG_BYTES, backupCount=1, encoding="utf-8")
    ]
    # A windowless Python on Windows has no standard error.
    if sys.stderr:
        handlers.append(logging.StreamHandler())
    for handler in handlers:
        handler.setFormatter(TextFreeFormatter())
    # On a full disk the log is lost, and the daemon serves on.
    logging.raiseExceptions = False
    logging.basicConfig(level=logging.WARNING, handlers=handlers, force=True)
    logging.getLogger("ghostlight").setLevel(logging.INFO)
