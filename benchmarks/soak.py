"""Ten clients, some dropping midway, while the engine is killed every few seconds.

    python -m benchmarks.soak --minutes 10

Exits non-zero unless every check was answered as it is for a lone client, memory stayed flat, and no checked text
reached a file.
"""

import random
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import click
import msgspec
import psutil

from ghostlight import limits
from ghostlight.errors import GhostlightError, InputError
from ghostlight.readers.document import Block, Document
from ghostlight.results import Options, PassageResult
from tests.harness import DaemonProcess, temporary_home, wait_until
from tests.samples import GENERATED, HUMAN

CLIENTS = 10
DROPPING_CLIENTS = 3
SECONDS_BETWEEN_KILLS = 3
MOST_COMPARED = 200
# A GPU's sums depend a little on what shares a batch.
SCORE_TOLERANCE = 0.05
MEMORY_TOLERANCE = 1.1
# Every paragraph holds this word, so one search finds any that leaked.
TRACER = "Quillfeather"


class Drop(Exception):
    """Leaves the connection in the middle of a check."""


@dataclass
class Report:
    answers: dict[int, list[PassageResult]] = field(default_factory=dict)
    """By the seed of the request."""
    dropped: int = 0
    kills: int = 0
    megabytes: list[float] = field(default_factory=list)
    """The daemon and its engine together, just before each kill."""
    largest_difference: float = 0.0
    faults: list[str] = field(default_factory=list)


def request(seed: int) -> tuple[list[Document], Options]:
    """No two seeds share a paragraph, so the cache answers for none of them."""
    chance = random.Random(seed)
    texts = chance.sample([*HUMAN, *GENERATED], chance.randint(1, 3))
    blocks = [Block(str(number), f"{TRACER} {seed}: {text}") for number, text in enumerate(texts)]
    return [Document(blocks)], Options(scan=chance.random() < 0.7)


def keep_asking(daemon: DaemonProcess, number: int, over: threading.Event, report: Report) -> None:
    def drop(done: int, total: int) -> None:
        raise Drop

    for seed in count(number, CLIENTS):
        if over.is_set():
            return
        documents, options = request(seed)
        try:
            with daemon.connect() as client:
                if number < DROPPING_CLIENTS:
                    ahead = [request(-seed * 5 - step - 1)[0][0] for step in range(5)]
                    list(client.check(ahead, options, drop))
                [outcome] = client.check(documents, options)
            if isinstance(outcome, InputError):
                raise outcome
            report.answers[seed] = outcome.passages
        except Drop:
            report.dropped += 1
        except GhostlightError as error:
            report.faults.append(f"request {seed}: {error}")


def kill_engine(daemon: DaemonProcess, report: Report) -> None:
    with suppress(psutil.NoSuchProcess):
        engine = psutil.Process(wait_until(lambda: daemon.status().engine_pid, "an engine"))
        used = engine.memory_info().rss + psutil.Process(daemon.process.pid).memory_info().rss
        engine.kill()
        report.megabytes.append(used / limits.MEGABYTE)
        report.kills += 1


def numbers(passages: list[PassageResult]) -> list[float]:
    return [
        number
        for passage in passages
        for number in (passage.score or 0.0, *(msgspec.structs.astuple(passage.scores) if passage.scores else ()))
    ]


def compare_with_a_lone_client(daemon: DaemonProcess, report: Report) -> None:
    with daemon.connect() as client:
        for seed in random.Random(0).sample(sorted(report.answers), min(MOST_COMPARED, len(report.answers))):
            crowded, [alone] = report.answers[seed], client.check(*request(seed))
            assert not isinstance(alone, InputError)
            difference = max(abs(a - b) for a, b in zip(numbers(crowded), numbers(alone.passages), strict=True))
            report.largest_difference = max(report.largest_difference, difference)
            if difference > SCORE_TOLERANCE or [p.verdict for p in crowded] != [p.verdict for p in alone.passages]:
                report.faults.append(f"request {seed}: a lone client got another answer")


def soak(home: Path, seconds: float, least_kills: int = 1, least_answers: int = 1) -> Report:
    """The home must hold the surrogate. On a slow machine the run goes on until both least counts are reached."""
    report, over = Report(), threading.Event()
    temporary = home / "temporary"
    temporary.mkdir()
    with ThreadPoolExecutor(CLIENTS) as pool, DaemonProcess(home) as daemon:
        daemon.start(TMPDIR=str(temporary))
        clients = [pool.submit(keep_asking, daemon, number, over, report) for number in range(CLIENTS)]
        try:
            end = time.monotonic() + seconds
            while time.monotonic() < end or report.kills < least_kills or len(report.answers) < least_answers:
                time.sleep(SECONDS_BETWEEN_KILLS)
                # A request is retried once, so each engine gets to answer something before it is killed.
                before = len(report.answers) + len(report.faults)
                wait_until(lambda: len(report.answers) + len(report.faults) > before, "an answer")  # noqa: B023
                kill_engine(daemon, report)
        finally:
            over.set()
        wait_until(lambda: all(client.done() for client in clients), "every check to be answered")
        for client in clients:
            client.result()
        compare_with_a_lone_client(daemon.restart(), report)
    written = [daemon.output, *(path for path in home.rglob("*") if path.is_file() and not path.is_symlink())]
    report.faults += [f"checked text is in {path}" for path in written if TRACER.encode() in path.read_bytes()]
    return report


@click.command(help=__doc__)
@click.option("--minutes", type=click.FloatRange(min=0), default=10, show_default=True)
def main(minutes: float) -> None:
    with temporary_home() as home:
        report = soak(home, 60 * minutes, least_kills=4)
    size = len(report.megabytes) // 4
    quarters = [statistics.median(report.megabytes[size * n : size * (n + 1)]) for n in range(4)]
    if quarters[-1] > MEMORY_TOLERANCE * quarters[0]:
        report.faults.append("memory grew")
    click.echo(f"answered {len(report.answers)}, dropped {report.dropped}, engines killed {report.kills}")
    click.echo(f"largest difference from a lone client's score: {report.largest_difference:.4f}")
    click.echo(f"median MB in each quarter: {', '.join(f'{used:.0f}' for used in quarters)}")
    click.echo(f"highest MB seen: {max(report.megabytes):.0f}")
    if report.faults:
        raise click.ClickException("\n".join(report.faults))


if __name__ == "__main__":
    main()
