"""Ghostlight beside stand-ins for its peers: one run, the same passages, the same cores.

python -m benchmarks.speed CORPUS_FOLDER --saved-pages FOLDER
"""

import itertools
import json
import platform
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click
import numpy as np
import psutil

from benchmarks.speed_peers import roberta_int8, roberta_seconds, transformers_seconds
from benchmarks.timing import seconds_for
from benchmarks.workload import Workload, judged_texts
from ghostlight import packs
from ghostlight.engine.cores import usable_cores
from ghostlight.engine.engine import Engine
from ghostlight.engine.llama import Model
from ghostlight.engine.reading import JudgeAsk
from ghostlight.fitting.evaluation import trials
from ghostlight.fitting.readings import read_all
from ghostlight.readers.document import Block, Document
from ghostlight.results import Options
from tests.harness import COMMAND, DaemonProcess, environment, temporary_home

FULL_CHECK_ONE_IN = 24
LAYER_OPERATIONS = 2 * 3_538_944
"""Multiplications and additions for one token in one layer of SmolLM2-135M."""


def peak_megabytes(pid: int, until: subprocess.Popen[bytes]) -> float:
    """Resident memory of a process and its children together."""
    peak, parent = 0, psutil.Process(pid)
    while True:
        with suppress(psutil.Error):
            peak = max(peak, sum(process.memory_info().rss for process in [parent, *parent.children()]))
        with suppress(subprocess.TimeoutExpired):
            until.wait(0.2)
            return peak / 1e6


def command_line(home: Path, pages: list[str], *options: str, watched: int | None = None) -> tuple[float, float]:
    """Seconds with start-up, and peak megabytes of the command or of the `watched` daemon."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "pages.jsonl"
        file.write_text("".join(json.dumps({"id": str(n), "text": page}) + "\n" for n, page in enumerate(pages)))
        start = time.perf_counter()
        process = subprocess.Popen(
            [*COMMAND, "check", "--json", *options, file], env=environment(home), stdout=subprocess.DEVNULL
        )
        megabytes = peak_megabytes(watched or process.pid, process)
        if process.returncode:
            raise click.ClickException("`ghostlight check` failed")
        return time.perf_counter() - start, megabytes


def against_peers(home: Path, workload: Workload, count: int) -> Iterator[str]:
    pages = workload.browsing(count)
    texts = judged_texts(pages)
    yield f"{len(pages)} pages, one in ten generated: {len(texts):,} passages, {words_in(texts):,} words"
    ours, megabytes = command_line(home, pages, "--scan")
    yield f"  check --scan, with start-up: {ours:.1f} s, {megabytes:.0f} MB"
    base = roberta_seconds("base", texts)
    yield f"  RoBERTa-base int8, warm: {base:.1f} s. Ours is {base / ours:.2f}x"

    generated = workload.generated[: count * 8 // 17]
    generated_texts = judged_texts(generated)
    ours, base = command_line(home, generated, "--scan")[0], roberta_seconds("base", generated_texts)
    yield f"{len(generated)} generated pages: {ours:.1f} s, RoBERTa-base {base:.1f} s. Ours is {base / ours:.2f}x"
    yield f"  read to the last exit, the judge does {arithmetic_rate(generated_texts[:60]):.0f} G operations a second"

    sample = texts[::FULL_CHECK_ONE_IN]
    (ours, megabytes), theirs = command_line(home, sample), transformers_seconds(sample)
    yield f"Full check of {len(sample)} passages, with start-up: {ours:.1f} s, {megabytes:.0f} MB"
    yield f"  transformers float32, warm: {theirs:.1f} s. Ours is {theirs / ours:.2f}x"


def by_size(home: Path, workload: Workload) -> Iterator[str]:
    """Each size is a sample of one text, so that the same share of it goes deep."""
    passages = judged_texts(trials.shuffled(workload.human))
    sizes = {"a paragraph": 1, "a page": 15, "a chapter": 100, "a book": 1000}
    with DaemonProcess(home) as daemon:
        for name, count in sizes.items():
            chosen = passages[:: len(passages) // count][:count]
            text = "\n\n".join(chosen)
            cold = command_line(home, [text], "--scan")[0]
            with daemon.start().connect() as client:
                document = Document([Block("text", text)])
                warm, cached = (seconds_for(lambda: list(client.check([document], Options(scan=True)))) for _ in "12")  # noqa: B023
            daemon.stop()
            yield f"{name}, {words_in(chosen):,} words"
            yield f"  command line {cold:.2f} s, socket {warm:.3f} s, socket again {cached:.3f} s"
        pid = daemon.start().process.pid
        scan = command_line(home, passages[:1000], "--scan", watched=pid)[1]
        full = command_line(home, passages[:40], watched=pid)[1]
        yield f"Daemon and engine, peak: {scan:.0f} MB scanning 1,000 paragraphs, {full:.0f} MB in full checks"


def words_in(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def arithmetic_rate(texts: list[str]) -> float:
    pack = packs.find_pack(packs.DEFAULT_PACK)
    assert pack.judge
    asks = [JudgeAsk(text, ((-np.inf, np.inf),) * (len(pack.judge.exits) - 1)) for text in texts]
    tokens = sum(map(len, map(Model(pack.judge_path, use_gpu=False).tokenize, texts)))
    with Engine(pack, use_gpu=False) as engine:
        engine.start()
        seconds = seconds_for(lambda: list(read_all(engine, engine.judge, asks)))
    return tokens * pack.judge.exits[-1] * LAYER_OPERATIONS / seconds / 1e9


def matrix_rate() -> float:
    matrix = np.ones((2048, 2048), np.float32)
    return 2 * 2048**3 / min(seconds_for(lambda: matrix @ matrix) for _ in range(5)) / 1e9


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--saved-pages", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Human .html pages.")
@click.option("--pages", default=170, show_default=True)
def main(corpus: Path, saved_pages: Path | None, pages: int) -> None:
    roberta_int8("base")
    workload = Workload(corpus, saved_pages)
    click.echo(f"{platform.machine()}, {usable_cores()} cores, float32 matrix multiply at {matrix_rate():.0f} GFLOPS")
    with temporary_home() as home:
        for line in itertools.chain(against_peers(home, workload, pages), by_size(home, workload)):
            click.echo(line)


if __name__ == "__main__":
    main()
