"""`ghostlight fit`, `train` and `evaluate`."""

import importlib.util
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ghostlight import paths
from ghostlight.cli.progress import Progress, fetch_model
from ghostlight.cli.terminal import printable
from ghostlight.errors import GhostlightError

if TYPE_CHECKING:
    from ghostlight.fitting.corpus import Row
    from ghostlight.fitting.splits import Split
    from ghostlight.packs import PackInfo
    from ghostlight.packs.scorer import Scorer

Item = TypeVar("Item")

DEFAULT_MODEL = "smollm2-135m-instruct"
FEWEST_HUMAN_TEXTS = 2_000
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


def new_pack_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in [
        readings_option,
        click.option("--replace", is_flag=True, help="Replace a pack of this name."),
        click.option("--out", type=FOLDER, help="The folder of packs to write to. By default, your own."),
        click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True),
        click.option("--calibration-texts", type=POSITIVE, default=7_000, show_default=True),
        click.option("--pairs", type=POSITIVE, default=150, show_default=True, help="They fit the three methods."),
        click.option("--split", "split_file", type=FILE, help="Which sources calibrate and test. Drawn if absent."),
        click.option("--surrogate", "model", default=DEFAULT_MODEL, show_default=True, help="A catalogue model."),
        click.option("--description", default="Fitted on this computer.", help="Shown by `ghostlight models`."),
        click.option("--name", required=True, help="The new pack's name."),
        corpus_argument,
    ]:
        command = option(command)
    return command


@dataclass(frozen=True)
class NewPack:
    """The options that `fit` and `train` share."""

    corpus: tuple[Path, ...]
    name: str
    description: str
    model: str
    split_file: Path | None
    pairs: int
    calibration_texts: int
    seed: int
    out: Path | None
    replace: bool
    readings: Path | None

    def __post_init__(self) -> None:
        from ghostlight.packs.manifest import MANIFEST, pack_folders

        if not re.fullmatch(r"\w[\w.-]{0,63}", self.name):
            raise GhostlightError("a pack's name is up to 64 letters, digits, dots and hyphens")
        if not self.replace and ((self.folder / MANIFEST).exists() or (not self.out and self.name in pack_folders())):
            raise GhostlightError(f"there is already a pack named {self.name}: choose another name, or add --replace")

    @property
    def folder(self) -> Path:
        return (self.out or paths.user_packs()) / self.name

    @property
    def work(self) -> Path:
        return self.readings or paths.readings()

    def split_of(self, rows: "Sequence[Row]") -> "Split":
        from ghostlight.fitting import splits

        return splits.read_split(self.split_file) if self.split_file else splits.draw_split(rows, self.seed)

    def save(self, pack: "PackInfo", scorer: "Scorer", split: "Split") -> None:
        from msgspec.structs import replace

        from ghostlight.fitting.saving import save_pack

        save_pack(replace(pack, description=self.description), scorer, split, self.folder)
        click.echo(f"Wrote {self.folder}.")
        click.echo("Measure it with `ghostlight evaluate`, and switch to it with `ghostlight models use`.")


@click.command()
@new_pack_options
@click.option("--quantisation", default="Q4_0", show_default=True, help="Q4_0, Q8_0 or BF16.")
@click.option("--gguf", type=FILE, help="Your own model, in place of a catalogue one.")
@click.option("--passages", type=POSITIVE, default=15_000, show_default=True, help="Passages that train the probe.")
@click.option("--from-scratch", is_flag=True, help="Fit a new probe even on a small corpus.")
def fit(quantisation: str, gguf: Path | None, passages: int, from_scratch: bool, **shared: Any) -> None:  # noqa: ANN401
    """Fit a pack on labelled JSON Lines, without torch.

    Each line has "text" and a "label" of human or llm. Each file is a source. With fewer than 2,000 human texts, it
    adapts the default pack.
    """
    new = NewPack(**shared)
    from ghostlight.download import sha256_of
    from ghostlight.engine.catalogue import DEFAULT_SURROGATE, Surrogate
    from ghostlight.fitting import calibrate, splits
    from ghostlight.fitting.corpus import read_corpus
    from ghostlight.fitting.fit import Budget, fit_pack
    from ghostlight.fitting.readings import StoredEngine
    from ghostlight.packs import PackInfo

    rows = read_corpus(new.corpus)
    surrogate = Surrogate(new.model, quantisation)
    if gguf:
        surrogate = Surrogate(gguf.stem, gguf=str(gguf.resolve()), sha256=sha256_of(gguf))
    is_small = sum(row.label == "human" for row in rows) < FEWEST_HUMAN_TEXTS
    if is_small and surrogate == DEFAULT_SURROGATE and not from_scratch:
        _adapt(new, rows)
        return
    split = new.split_of(rows)
    parts = splits.divide(rows, split)
    calibrate.require_enough(parts.calibration)
    pack = PackInfo(surrogate, name=new.name, description=new.description)
    fetch_model(pack)
    with StoredEngine(pack, new.work) as engine:
        scorer = fit_pack(pack, parts, engine, Budget(passages, new.pairs, new.calibration_texts), new.seed, track)
    click.echo(printable(f"Its false-alarm rates hold only for text like that of {', '.join(split.calibration)}."))
    new.save(pack, scorer, splits.with_fit_sources(split, parts))


def _adapt(new: NewPack, rows: "Sequence[Row]") -> None:
    from ghostlight.fitting import splits
    from ghostlight.fitting.adapt import Adaptation
    from ghostlight.fitting.readings import StoredEngine
    from ghostlight.packs.manifest import shipped_pack

    shipped = shipped_pack()
    chosen = splits.read_split(new.split_file) if new.split_file else splits.Split([])
    usable = [row for row in rows if row.source not in {*chosen.test, *chosen.unused}]
    click.echo(f"These texts are too few to calibrate a new pack, so {shipped.name} is adapted to them.")
    fetch_model(shipped)
    with StoredEngine(shipped, new.work) as engine:
        adaptation = Adaptation(shipped, engine, usable, track)
        click.echo("\n\n".join(adaptation.comparison()))
    split = splits.read_split(shipped.folder / splits.FILE)
    new.save(shipped, adaptation.scorer, splits.also_fitted_on(split, (row.source for row in usable)))


@click.command()
@new_pack_options
@click.option("--from", "start", help="A pack whose judge is trained on. By default, training starts anew.")
@click.option("--blocks", type=POSITIVE, default=20, show_default=True, help="How many of the model's are trained.")
@click.option("--passages", type=click.IntRange(min=0), default=12_288, show_default=True, help="For every block.")
@click.option("--mined", type=POSITIVE, default=12_288, show_default=True, help="Hard passages, for the upper blocks.")
@click.option("--development-passages", type=POSITIVE, default=3_000, show_default=True, help="They set the exits.")
def train(
    start: str | None,
    blocks: int,
    passages: int,
    mined: int,
    development_passages: int,
    **shared: Any,  # noqa: ANN401
) -> None:
    """Train a pack's judge on labelled JSON Lines, with torch.

    It uses a GPU where there is one. Run the same command again to resume.
    """
    new = NewPack(**shared)
    _require("torch", "train")
    _require("tokenizers", "train")
    from ghostlight import packs
    from ghostlight.engine.catalogue import Surrogate, checkpoint_of
    from ghostlight.engine.install import fetch_checkpoint, install_pack
    from ghostlight.fitting import calibrate, splits
    from ghostlight.fitting.assemble import RULES, assemble
    from ghostlight.fitting.corpus import read_corpus
    from ghostlight.fitting.first_stage import Lessons
    from ghostlight.fitting.fit import Budget
    from ghostlight.fitting.readings import StoredEngine
    from ghostlight.fitting.training.train import Recipe, train_judge, work_folder

    surrogate = Surrogate(new.model, "Q4_0")
    recipe = Recipe(blocks, passages, mined, new.seed, packs.find_pack(start) if start else None)
    if recipe.start and not (recipe.start.judge and recipe.start.surrogate.name == surrogate.name):
        raise GhostlightError(f"the pack {start} has no trained judge on {surrogate.name} to go on from")
    rows = read_corpus(new.corpus)
    split = splits.with_development(rows, new.split_of(rows), new.seed)
    parts = splits.divide(rows, split)
    calibrate.require_enough(parts.calibration)
    checkpoint = new.work / surrogate.name
    fetch_checkpoint(checkpoint_of(surrogate), checkpoint)
    lessons = Lessons.of(parts.fit, RULES, new.seed, track)
    work = work_folder(lessons, surrogate, recipe, new.work)
    judge = train_judge(lessons, checkpoint, recipe, work, track)
    pack = packs.PackInfo(surrogate, judge, work, name=new.name, description=new.description)
    install_pack(pack, checkpoint=checkpoint)
    budget = Budget(development_passages, new.pairs, new.calibration_texts)
    with StoredEngine(pack, new.work) as engine:
        scorer = assemble(pack, lessons, parts, engine, budget, new.seed, track)
    split = splits.with_fit_sources(split, parts)
    if recipe.start:
        split = splits.also_fitted_on(split, splits.read_split(recipe.start.folder / splits.FILE).fit)
    new.save(pack, scorer, split)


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
    _require("matplotlib", "fit")
    from ghostlight import packs, settings
    from ghostlight.engine.engine import Engine
    from ghostlight.fitting import splits
    from ghostlight.fitting.corpus import read_corpus
    from ghostlight.fitting.evaluation import evaluate as evaluation
    from ghostlight.fitting.evaluation.trials import sample_rows
    from ghostlight.fitting.readings import StoredEngine
    from ghostlight.pipeline.checker import wants_gpu

    pack = packs.find_pack(pack_name or settings.load().pack)
    split = splits.read_split(pack.folder / splits.FILE)
    rows = sample_rows(splits.unseen(read_corpus(corpus), split), human_texts, generated_texts)
    fetch_model(pack)
    with StoredEngine(pack, readings) if readings else Engine(pack, use_gpu=wants_gpu()) as engine:
        text = evaluation.evaluate(pack, engine, rows, split, method_passages, out, track)
    click.echo("\n".join(map(printable, text.splitlines())))


def _require(package: str, extra: str) -> None:
    if importlib.util.find_spec(package) is None:
        raise GhostlightError(
            f'this needs {package}: in a copy of the source, run `{sys.executable} -m pip install ".[{extra}]"`'
        )
