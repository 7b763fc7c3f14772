"""The clipboard's text. Where Linux has none of the programs that pyperclip drives, GTK stands in."""

from typing import Any

import pyperclip

from ghostlight.desktop import gtk
from ghostlight.errors import GhostlightError


def read() -> str:
    try:
        text = pyperclip.paste()
    except pyperclip.PyperclipException:
        text = _gtk_clipboard().wait_for_text()
    except UnicodeDecodeError:
        text = ""
    if not text or text.isspace():
        raise GhostlightError("the clipboard holds no text")
    return text


def write(text: str) -> None:
    try:
        pyperclip.copy(text)
    except pyperclip.PyperclipException:
        _gtk_clipboard().set_text(text, -1)


def _gtk_clipboard() -> Any:  # noqa: ANN401
    try:
        toolkit = gtk.load("Gtk", "3.0")
    except GhostlightError as error:
        raise GhostlightError(f"cannot reach the clipboard: {error}") from error
    if not toolkit.init_check()[0]:
        raise GhostlightError("cannot reach the clipboard: the display cannot be opened")
    return toolkit.Clipboard.get(gtk.load("Gdk", "3.0").SELECTION_CLIPBOARD)
