"""`ghostlight fit` and `ghostlight evaluate`."""

import importlib.util
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import click

from ghostlight import paths
from ghostlight.cli.progress import Progress, fetch_model
from ghostlight.cli.terminal import printable
from ghostlight.errors import GhostlightError

Item = TypeVar("Item")

POSITIVE = click.IntRange(min=2)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

corpus_argument = click.argument("corpus", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
readings_option = click.option(
    "--readings", type=FOLDER, help="Where the model's readings are kept, so that a second run resumes."
)


def track(items: Iterable[Item], description: str, total: int, /) -> Iterator[Item]:
    with Progress() as progress:
        for done, item in enumerate(items):
            progress.show(description, done / total)
            yield item


@click.command()
@corpus_argument
@click.option("--name", required=True, help="The new pack's name.")
@click.option("--description", default="Fitted on this computer.", help="Shown by `ghostlight models`.")
@click.option("--surrogate", "model", default="smollm2-135m-instruct", show_default=True, help="A catalogue model.")
@click.option("--quantisation", default="Q4_0", show_default=True, help="Q4_0, Q8_0 or BF16.")
@click.option("--gguf", type=FILE, help="Your own model, in place of a catalogue one.")
@click.option("--split", "split_file", type=FILE, help="Which sources calibrate and test. Drawn if absent.")
@click.option("--passages", type=POSITIVE, default=15_000, show_default=True, help="Passages that train the probe.")
@click.option("--pairs", type=POSITIVE, default=150, show_default=True, help="Pairs that fit the three methods.")
@click.option("--calibration-texts", type=POSITIVE, default=5_000, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option("--out", type=FOLDER, help="The folder of packs to write to. By default, your own.")
@click.option("--replace", is_flag=True, help="Replace a pack of this name.")
@readings_option
def fit(
    corpus: tuple[Path, ...],
    name: str,
    description: str,
    model: str,
    quantisation: str,
    gguf: Path | None,
    split_file: Path | None,
    passages: int,
    pairs: int,
    calibration_texts: int,
    seed: int,
    out: Path | None,
    replace: bool,
    readings: Path | None,
) -> None:
    """Fit a pack on labelled JSON Lines.

    Each line has "text" and a "label" of human or llm. Each file is a source.
    """
    from ghostlight import packs
    from ghostlight.download import sha256_of
    from ghostlight.engine.catalogue import Surrogate

    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise GhostlightError("a pack's name is up to 64 letters, digits, dots and hyphens")
    folder = (out or paths.user_packs()) / name
    if not replace and ((folder / packs.manifest.MANIFEST).exists() or (not out and name in packs.pack_folders())):
        raise GhostlightError(f"there is already a pack named {name}: choose another name, or add --replace")
    from ghostlight.fitting import splits
    from ghostlight.fitting.corpus import read_corpus
    from ghostlight.fitting.fit import Budget, Fit
    from ghostlight.fitting.readings import StoredEngine
    from ghostlight.fitting.saving import save_pack

    rows = read_corpus(corpus)
    split = splits.read_split(split_file) if split_file else splits.draw_split(rows, seed)
    surrogate = Surrogate(model, quantisation)
    if gguf:
        surrogate = Surrogate(gguf.stem, gguf=str(gguf.resolve()), sha256=sha256_of(gguf))
    pack = packs.PackInfo(name, description, surrogate, folder)
    fetch_model(pack)
    parts = splits.divide(rows, split)
    with StoredEngine(surrogate, readings or paths.readings()) as engine:
        scorer = Fit(parts, engine, Budget(passages, pairs, calibration_texts), seed, track).run()
    save_pack(pack, scorer, splits.with_fit_sources(split, parts))
    click.echo(f"Wrote {folder}. Measure it with `ghostlight evaluate`, and switch to it with `ghostlight models use`.")


@click.command()
@corpus_argument
@click.option("--pack", "pack_name", help="The pack to measure. By default, the one in use.")
@click.option("--out", type=FOLDER, default=".", help="Where evaluation.md and evaluation.png are written.")
@click.option("--human-texts", type=POSITIVE, default=500, show_default=True, help="At most, from each source.")
@click.option("--generated-texts", type=POSITIVE, default=70, show_default=True, help="At most, from each source.")
@click.option("--method-passages", type=POSITIVE, default=400, show_default=True, help="For the three methods alone.")
@readings_option
def evaluate(
    corpus: tuple[Path, ...],
    pack_name: str | None,
    out: Path,
    human_texts: int,
    generated_texts: int,
    method_passages: int,
    readings: Path | None,
) -> None:
    """Measure a pack on labelled JSON Lines.

    Sources that the pack was fitted or calibrated on are left out.
    """
    _require("matplotlib")
    from ghostlight import packs, settings
    from ghostlight.engine.engine import Engine
    from ghostlight.fitting import splits
    from ghostlight.fitting.corpus import read_corpus
    from ghostlight.fitting.evaluation import evaluate as evaluation
    from ghostlight.fitting.evaluation.trials import sample_rows
    from ghostlight.fitting.readings import StoredEngine

    pack = packs.find_pack(pack_name or settings.load().pack)
    split = splits.read_split(pack.folder / splits.FILE)
    rows = sample_rows(splits.unseen(read_corpus(corpus), split), human_texts, generated_texts)
    fetch_model(pack)
    with StoredEngine(pack.surrogate, readings) if readings else Engine(pack.surrogate) as engine:
        text = evaluation.evaluate(pack, engine, rows, split, method_passages, out, track)
    click.echo("\n".join(map(printable, text.splitlines())))


def _require(package: str) -> None:
    if importlib.util.find_spec(package) is None:
        raise GhostlightError(
            f'this needs {package}: in a copy of the source, run `{sys.executable} -m pip install ".[fit]"`'
        )
