"""How long a person waits for the daemon, and what it costs when idle.

python -m benchmarks.responsiveness
"""

import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import click
import psutil

from benchmarks.timing import seconds_for
from ghostlight.readers.document import Range
from ghostlight.results import Options, Priority
from ghostlight.service.client import DaemonLostError
from tests.harness import DaemonProcess, fresh_document, run_cli, temporary_home, wait_until

IDLE_SECONDS = 10


def right_click(daemon: DaemonProcess) -> float:
    document = fresh_document(1)
    options = Options(selection=[Range(block.id, 0, len(block.text)) for block in document.blocks])
    with daemon.connect() as client:
        return seconds_for(lambda: list(client.check([document], options, priority="interactive")))


def right_click_after_unload(daemon: DaemonProcess) -> float:
    wait_until(lambda: daemon.status().engine_pid is None, "the model to be unloaded")
    return right_click(daemon)


@contextmanager
def long_scan(daemon: DaemonProcess, priority: Priority) -> Iterator[None]:
    started = threading.Event()

    def scan() -> None:
        with suppress(DaemonLostError):
            while True:
                list(client.check([fresh_document(5_000)], Options(scan=True), lambda *_: started.set(), priority))

    with daemon.connect() as client:
        threading.Thread(target=scan).start()
        wait_until(started.is_set, "the scan to start")
        yield


def idle_cpu_percent(daemon: DaemonProcess) -> float:
    parent = psutil.Process(daemon.process.pid)
    family = [parent, *parent.children()]
    for process in family:
        process.cpu_percent()
    time.sleep(IDLE_SECONDS)
    return sum(process.cpu_percent() for process in family)


@click.command(help=__doc__)
@click.option("--repeats", type=click.IntRange(min=1), default=15, show_default=True)
def main(repeats: int) -> None:
    def report(label: str, measure: Callable[[], float]) -> None:
        times = [1000 * measure() for _ in range(repeats)]
        click.echo(f"{label:<48} median {statistics.median(times):5.0f} ms, worst {max(times):5.0f} ms")

    with temporary_home() as home, DaemonProcess(home) as daemon:
        command = partial(run_cli, home, check=True)
        report("--help", lambda: seconds_for(lambda: command("--help")))
        report("status, no daemon", lambda: seconds_for(lambda: command("status")))
        right_click(daemon.start())
        report("status", lambda: seconds_for(lambda: command("status")))
        report("right-click, idle", lambda: right_click(daemon))
        with long_scan(daemon, "background"):
            report("right-click, during a page's scan", lambda: right_click(daemon))
        with long_scan(daemon, "visible"):
            report("right-click, during `check --scan`", lambda: right_click(daemon))
        command("config", "idle_unload_seconds", "1")
        report("right-click, model unloaded", lambda: right_click_after_unload(daemon))
        command("config", "idle_unload_seconds", "0")
        right_click(daemon)
        click.echo(f"idle CPU over {IDLE_SECONDS} s, model loaded: {idle_cpu_percent(daemon):.1f}% of one core")


if __name__ == "__main__":
    main()
