import shlex
from functools import partial
from pathlib import Path

import click

from ghostlight import paths
from ghostlight.cli.progress import Progress
from ghostlight.cli.terminal import printable
from ghostlight.errors import GhostlightError


@click.command()
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--mirror",
    metavar="URL",
    default="https://raw.githubusercontent.com",
    show_default=True,
    help="The server that has the files, as URL/OWNER/REPOSITORY/COMMIT/PATH.",
)
def corpus(folder: Path | None, mirror: str) -> None:
    """Fetch a starter corpus for `ghostlight fit`.

    About 40 MB of labelled public texts. FOLDER is by default `corpus` in Ghostlight's home. A second run fetches
    only what is missing.
    """
    from ghostlight.fitting.starter import fetch_source, write_credits
    from ghostlight.fitting.starter_sources import SOURCES

    folder = folder or paths.home() / "corpus"
    credits = write_credits(folder)
    failed = []
    for number, source in enumerate(SOURCES, 1):
        try:
            with Progress() as progress:
                show = partial(_show, progress, f"Fetching {source.name} ({number} of {len(SOURCES)})")
                written = fetch_source(source, folder, mirror, show)
            click.echo(f"{written.name}: {len(written.read_bytes().splitlines()):,} texts")
        except GhostlightError as error:
            click.echo(f"Error: {source.name}: {printable(error)}", err=True)
            failed.append(source.name)
    if len(failed) < len(SOURCES):
        click.echo(f"\nMakers and licences: {credits}\nNext, fit a pack (without --gguf, on the default model):")
        click.echo(f"  ghostlight fit {shlex.quote(str(folder))} --name NAME [--gguf FILE]")
    if failed:
        raise GhostlightError(f"{len(failed)} of {len(SOURCES)} sources failed: run this again to fetch just those")


def _show(progress: Progress, label: str, done: int, total: int) -> None:
    progress.show(label, done / total if total else None)
