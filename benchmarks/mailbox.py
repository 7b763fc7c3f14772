"""`ghostlight check` on an mbox and on one ten times its size, and on a text file that is far too large.

    python -m benchmarks.mailbox --messages 1000

Exits non-zero unless the large mbox takes at most 1.2 times the memory and 11 times the time, and the text file is
refused within 5 seconds.
"""

import os
import random
import re
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import click
import psutil

from ghostlight import packs
from ghostlight.engine.install import install_pack
from ghostlight.limits import MEGABYTE
from tests.harness import COMMAND, environment, link_surrogates
from tests.mails import as_html, mbox, message, wrapped
from tests.samples import GENERATED, HUMAN

MEMORY_RATIO = 1.2
TIME_RATIO = 11
REFUSAL_SECONDS = 5
OVERSIZED_MEGABYTES = 300


@dataclass
class Run:
    seconds: float
    megabytes: float
    """The peak of the command and its engine together."""
    rows: int
    status: int


def write_mbox(path: Path, count: int) -> None:
    """Replies, a third of them HTML and a tenth model-written. No two are alike, so the cache saves nothing."""
    chance = random.Random(0)
    human, generated = (re.split(r"(?<=[.?]) ", " ".join(texts)) for texts in (HUMAN, GENERATED))
    with path.open("wb") as file:
        for number in range(count):
            words = " ".join(chance.sample(human if number % 10 else generated, 4))
            quote = wrapped(chance.choice(HUMAN), prefix="> ")
            body = f"Hi Ann,\n\nAbout order {number}: {words}\n\nRegards,\nSam\n\nOn 6 Jan 2025, Ann wrote:\n{quote}"
            mail = message(body, f"Order {number}")
            if number % 3 == 0:
                mail.add_alternative(as_html(body), subtype="html")
            file.write(mbox([mail]))


def measure(home: Path, file: Path, piped: bool = False) -> Run:
    output = home / "output.jsonl"
    command = [*COMMAND, "check", "--scan", "--json", "-" if piped else str(file)]
    peak, start = 0, time.perf_counter()
    with (file if piped else Path(os.devnull)).open("rb") as source, output.open("wb") as sink:
        process = psutil.Popen(command, env=environment(home), stdin=source, stdout=sink, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children()]))
            time.sleep(0.05)
    return Run(time.perf_counter() - start, peak / MEGABYTE, output.read_bytes().count(b"\n"), process.returncode)


@click.command()
@click.option("--messages", default=1_000, show_default=True, help="In the smaller mbox.")
def main(messages: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = link_surrogates(install_pack(packs.find_pack(packs.DEFAULT_PACK)), Path(folder))
        runs = {}
        for count in (messages, 10 * messages):
            write_mbox(home / "mail.mbox", count)
            runs[f"{count:,} messages"] = measure(home, home / "mail.mbox")
        (home / "large.txt").write_bytes(b"word " * (OVERSIZED_MEGABYTES * MEGABYTE // 5))
        runs[f"{OVERSIZED_MEGABYTES} MB of text"] = measure(home, home / "large.txt")
        runs["the same as standard input"] = measure(home, home / "large.txt", piped=True)

    for name, run in runs.items():
        click.echo(f"{name:<28}{run.seconds:8.1f} s{run.megabytes:8.0f} MB{run.rows:8,} rows   exit {run.status}")
    small, large, *refusals = runs.values()
    time_ratio, memory_ratio = large.seconds / small.seconds, large.megabytes / small.megabytes
    click.echo(f"Ten times the messages took {time_ratio:.1f} times the time and {memory_ratio:.2f} times the memory.")
    complete = (small.rows, large.rows) == (messages, 10 * messages)
    refused = all(run.status == 1 and run.seconds < REFUSAL_SECONDS for run in refusals)
    if not (complete and refused and time_ratio <= TIME_RATIO and memory_ratio <= MEMORY_RATIO):
        raise click.ClickException("a target was missed")


if __name__ == "__main__":
    main()
