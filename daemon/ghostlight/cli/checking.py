"""The work of `ghostlight check`: inputs stream through the daemon, or through this process, into a report."""

import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import click

from ghostlight.cli.progress import Progress, fetch_model
from ghostlight.cli.reports import Report
from ghostlight.cli.terminal import printable
from ghostlight.errors import InputError
from ghostlight.packs import find_pack
from ghostlight.readers.document import Document
from ghostlight.readers.inputs import Item, ReadOptions, read_input
from ghostlight.results import Options
from ghostlight.service import client


def check_inputs(names: Sequence[str], reading: ReadOptions, options: Options, pack: str, report: Report) -> bool:
    """Returns whether every input could be read."""
    with Progress() as progress:
        run = _Run(progress)
        documents = run.read(names, reading)
        # Reading comes first, so that a wrong file name costs no model.
        if first := next(documents, None):
            for outcome in run.judge(chain([first], documents), options, pack):
                run.deliver(outcome, report)
    report.finish()
    return run.all_read


class _Run:
    def __init__(self, progress: Progress) -> None:
        self.all_read = True
        self._progress = progress
        # Read and not yet answered, each with the share of the whole run that ends with it.
        self._waiting: deque[tuple[Item, float | None]] = deque()
        self._delivered = 0
        self._share_delivered = 0.0

    def read(self, names: Sequence[str], reading: ReadOptions) -> Iterator[Document]:
        sizes = [_size(name) for name in names]
        before, total = 0, sum(sizes)
        for name, size in zip(names, sizes, strict=True):
            for item in read_input(name, reading):
                if isinstance(item, InputError):
                    self._fail(name, item)
                    continue
                share = None if item.share_read is None else (before + size * item.share_read) / total
                self._waiting.append((item, share))
                yield item.document
            before += size

    def judge(self, documents: Iterator[Document], options: Options, pack: str) -> Iterator[client.Outcome]:
        if daemon := client.connect():
            try:
                with daemon:
                    yield from daemon.check(documents, options, self._show_progress)
                return
            except client.DaemonLostError:
                documents = chain([item.document for item, _ in self._waiting], documents)
        yield from _judge_here(documents, options, pack, self._show_progress)

    def deliver(self, outcome: client.Outcome, report: Report) -> None:
        item, share = self._waiting.popleft()
        if isinstance(outcome, InputError):
            self._fail(item.id, outcome)
        else:
            if sys.stdout.isatty():
                self._progress.clear()
            report.add(item, outcome.passages)
        self._delivered += 1
        self._share_delivered = share or self._share_delivered
        self._progress.show(self._label(), share)

    def _show_progress(self, passages_done: int, passages: int) -> None:
        share = self._waiting[0][1]
        if share is not None:
            share = self._share_delivered + (share - self._share_delivered) * passages_done / max(passages, 1)
        self._progress.show(self._label(), share)

    def _label(self) -> str:
        return f"Checking ({self._delivered:,} done)" if self._delivered else "Checking"

    def _fail(self, name: object, error: InputError) -> None:
        self.all_read = False
        self._progress.clear()
        click.echo(f"Error: {printable(name)}: {printable(error)}", err=True)


def _size(name: str) -> int:
    """An input's weight in the progress bar."""
    try:
        return Path(name).stat().st_size + 1
    except OSError:
        return 1


def _judge_here(
    documents: Iterator[Document], options: Options, pack_name: str, on_progress: Callable[[int, int], None]
) -> Iterator[client.Outcome]:
    from ghostlight.pipeline import Checker

    pack = find_pack(pack_name)
    fetch_model(pack)
    with Checker(pack) as checker:
        yield from checker.run(documents, options, on_progress)
