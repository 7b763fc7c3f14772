"""Progress on standard error: a bar in a terminal, an occasional line elsewhere, and nothing for quick work."""

import sys
import time
from typing import TYPE_CHECKING, Self

import click

from ghostlight.cli.terminal import printable

if TYPE_CHECKING:
    import rich.progress

    from ghostlight.packs import PackInfo

_QUIET_SECONDS = 0.7
_REDRAW_SECONDS = 0.1
_LINE_SECONDS = 15


class Progress:
    def __init__(self) -> None:
        self._in_terminal = sys.stderr.isatty()
        self._due = time.monotonic() + (_QUIET_SECONDS if self._in_terminal else _LINE_SECONDS)
        self._bar: rich.progress.Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, label: str, share: float | None) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + (_REDRAW_SECONDS if self._in_terminal else _LINE_SECONDS)
        if not self._in_terminal:
            click.echo(printable(label) + ("" if share is None else f": {share:.0%}"), err=True)
            return
        self._bar = self._bar or _new_bar()
        total = None if share is None else 1
        self._bar.update(self._bar.task_ids[0], description=printable(label), completed=share, total=total)
        self._bar.start()
        self._bar.refresh()

    def clear(self) -> None:
        """Call before printing. The next `show` draws the bar again."""
        if self._bar and self._bar.live.is_started:
            self._bar.stop()
            self._due = 0


def _new_bar() -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=None)
    return bar


def fetch_model(pack: "PackInfo") -> None:
    """Download and convert the pack's models, unless they are there already."""
    from ghostlight.engine.install import install_pack, is_installed

    if pack.surrogate.gguf:
        # The user's own file is never fetched, but it may have moved or changed.
        install_pack(pack)
    if is_installed(pack):
        return
    click.echo("Fetching the model. This happens once.", err=True)
    with Progress() as progress:

        def show(done: int, total: int) -> None:
            label = f"Downloading {total / 1e6:,.0f} MB" if done < total else "Checking and converting"
            progress.show(label, done / total if total else None)

        install_pack(pack, show)
