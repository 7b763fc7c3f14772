"""Reading a long PDF, checking folders of two sizes, and the calls that other programs make.

    python -m benchmarks.documents --files 100

It needs LibreOffice. Exits non-zero unless reading the PDF takes less time than scanning its text, ten times the files
take at most 11 times the time and 1.2 times the memory, and `--help` takes under 200 ms.
"""

import os
import random
import re
import shutil
import statistics
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import click

import ghostlight
from benchmarks.mailbox import MEMORY_RATIO, TIME_RATIO, measure
from benchmarks.timing import seconds_for
from ghostlight import paths
from ghostlight.readers.extracted import ExtractedText
from ghostlight.readers.inputs import read_input
from ghostlight.readers.item import Item, ReadOptions
from tests.harness import DaemonProcess, run_cli, temporary_home
from tests.mails import message
from tests.office import INDENTED, flat_document, paragraphs, save_all
from tests.samples import GENERATED, HUMAN

HELP_SECONDS = 0.2
SUFFIXES = (".docx", ".odt", ".rtf", ".epub", ".pdf")
PARAGRAPHS_A_PAGE = 3


def fresh_paragraphs() -> Iterator[str]:
    """A tenth are model-written. No two are alike, so the cache saves nothing."""
    chance = random.Random(0)
    human, generated = (re.split(r"(?<=[.?]) ", " ".join(texts)) for texts in (HUMAN, GENERATED))
    while True:
        yield " ".join(chance.sample(human if chance.random() > 0.1 else generated, 5))


def median_seconds(action: Callable[[], object], runs: int = 5) -> float:
    return statistics.median(seconds_for(action) for _ in range(runs))


def long_pdf_is_read_faster_than_scanned(home: Path) -> bool:
    items: list[Item] = []
    reading = seconds_for(lambda: items.extend(read_input(str(home / "long.pdf"), ReadOptions())))
    text = ExtractedText(items[0].document).text
    (home / "long.txt").write_text(text, "utf-8")
    scanning = measure(home, home / "long.txt").seconds
    size = f"{len(items[0].page_starts)} pages and {len(text.split()):,} words"
    click.echo(f"A PDF of {size}: read in {reading:.1f} s, and its text scanned in {scanning:.1f} s.")
    return reading < scanning


def folders_scale(home: Path, files: int, texts: Iterator[str]) -> bool:
    """Half of the files are copies of five documents, which must be read each time. The rest are fresh text."""
    runs = []
    for count in (files, 10 * files):
        folder = home / f"{count} files"
        folder.mkdir()
        for number in range(count):
            if number % 2:
                suffix = SUFFIXES[number // 2 % len(SUFFIXES)]
                shutil.copy(home / f"essay{suffix}", folder / f"{number}{suffix}")
            else:
                (folder / f"{number}.txt").write_text("\n\n".join(islice(texts, 4)), "utf-8")
        runs.append(run := measure(home, folder))
        click.echo(f"{count:,} files: {run.seconds:.1f} s, {run.megabytes:.0f} MB, {run.rows:,} rows.")
    small, large = runs
    time_ratio, memory_ratio = large.seconds / small.seconds, large.megabytes / small.megabytes
    click.echo(f"Ten times the files took {time_ratio:.1f} times the time and {memory_ratio:.2f} times the memory.")
    return large.rows == 10 * files and time_ratio <= TIME_RATIO and memory_ratio <= MEMORY_RATIO


def time_calls(home: Path, texts: Iterator[str], setting: str) -> None:
    """On one model-written paragraph, which the first stage cannot clear."""

    def suspect() -> str:
        return f"{GENERATED[0]} {next(texts)[:60]}"

    def filter_one() -> None:
        assert run_cli(home, "filter", input=message(suspect()).as_string()).stdout.startswith("X-Ghostlight: likely")

    first = seconds_for(lambda: ghostlight.check(suspect(), scan=True))
    later = median_seconds(lambda: ghostlight.check(suspect(), scan=True))
    click.echo(f"{setting}: ghostlight.check() took {first:.2f} s at first, and then {later:.2f} s.")
    click.echo(f"{setting}: ghostlight filter took {median_seconds(filter_one):.2f} s a message.")


@click.command()
@click.option("--files", default=100, show_default=True, help="In the smaller folder.")
@click.option("--pages", default=300, show_default=True, help="About how many the PDF has.")
def main(files: int, pages: int) -> None:
    texts = fresh_paragraphs()
    with temporary_home() as home:
        long = flat_document(paragraphs(islice(texts, pages * PARAGRAPHS_A_PAGE)), INDENTED, 2, hyphenate=True)
        essay = flat_document(paragraphs(islice(texts, 4)))
        save_all({home / "long.pdf": long} | {home / f"essay{suffix}": essay for suffix in SUFFIXES})
        met = [long_pdf_is_read_faster_than_scanned(home), folders_scale(home, files, texts)]
        helping = median_seconds(lambda: run_cli(home, "--help"))
        click.echo(f"--help took {helping * 1000:.0f} ms.")

        os.environ[paths.HOME_VARIABLE] = str(home)
        with DaemonProcess(home) as daemon:
            daemon.start()
            time_calls(home, texts, "With the daemon")
        time_calls(home, texts, "Without it")
    if not all(met) or helping >= HELP_SECONDS:
        raise click.ClickException("a target was missed")


if __name__ == "__main__":
    main()
