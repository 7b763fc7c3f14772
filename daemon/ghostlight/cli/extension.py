"""`ghostlight extension`."""

from pathlib import Path

import click

from ghostlight.desktop import extension_build


@click.command()
@click.argument("target", type=click.Choice(extension_build.TARGETS), required=False)
@click.option(
    "--archive",
    "into",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Write the store-ready archive into FOLDER instead; without a target, all three.",
)
def extension(target: str | None, into: Path | None) -> None:
    """Print the folder to load in a browser or in Thunderbird."""
    if into:
        for name in [target] if target else extension_build.TARGETS:
            click.echo(extension_build.archive(name, into.absolute()))
    elif target:
        click.echo(extension_build.build(target))
    else:
        raise click.UsageError(f"name a target: {', '.join(extension_build.TARGETS)}")
