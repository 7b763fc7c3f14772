"""The work of `ghostlight check`: inputs stream into reports, with their progress and failures on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import click
from msgspec.structs import replace

from ghostlight.checking.session import Answer, Session
from ghostlight.cli.progress import Progress, fetch_model
from ghostlight.cli.reports import Report
from ghostlight.cli.reports.readable import ReadableReport
from ghostlight.cli.terminal import printable
from ghostlight.readers.inputs import read_input
from ghostlight.readers.item import Item, ReadOptions
from ghostlight.results import Options

ShowProgress = Callable[[str, float | None], None]


def check_inputs(
    names: Sequence[str], reading: ReadOptions, options: Options, pack: str, reports: Sequence[Report]
) -> bool:
    """Returns whether every input could be read."""
    all_read = True
    # On one screen, the readable report's own row is enough.
    says_causes = sys.stdout.isatty() and sys.stderr.isatty() and any(isinstance(r, ReadableReport) for r in reports)
    items = in_one_run([(_size(name), read_input(name, reading)) for name in names])
    with Progress() as progress, Session(fetch_model) as session:
        for answer in answers(session, items, options, pack, progress.show):
            if answer.item.failed or sys.stdout.isatty():
                progress.clear()
            if answer.item.failed and not says_causes:
                click.echo(f"Error: {printable(answer.item.id)}: {printable(answer.item.problem)}", err=True)
            all_read = all_read and not answer.item.failed
            for report in reports:
                report.add(answer)
    for report in reports:
        report.finish()
    return all_read


def in_one_run(inputs: Sequence[tuple[int, Iterable[Item]]]) -> Iterator[Item]:
    """The items of several inputs with these sizes. `share_read` becomes a share of them all."""
    before, total = 0, sum(size + 1 for size, _ in inputs)
    for size, items in inputs:
        for item in items:
            share = None if item.share_read is None else (before + (size + 1) * item.share_read) / total
            yield replace(item, share_read=share)
        before += size + 1


def answers(
    session: Session, items: Iterable[Item], options: Options, pack: str, show: ShowProgress
) -> Iterator[Answer]:
    answered, share_answered = 0, 0.0

    def on_progress(item: Item, part: float) -> None:
        share = None if item.share_read is None else share_answered + (item.share_read - share_answered) * part
        show(f"Checking ({answered:,} done)" if answered else "Checking", share)

    for answer in session.check(items, options, pack, on_progress):
        yield answer
        answered += 1
        on_progress(answer.item, 1)
        share_answered = answer.item.share_read or share_answered


def _size(name: str) -> int:
    try:
        return Path(name).stat().st_size
    except OSError:
        return 0
