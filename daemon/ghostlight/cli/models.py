"""`ghostlight models`: listing, fetching and switching packs."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ghostlight.cli.progress import fetch_model
from ghostlight.cli.terminal import printable
from ghostlight.errors import GhostlightError

if TYPE_CHECKING:
    from ghostlight.packs import PackInfo


@click.group(invoke_without_command=True)
@click.option("--json", "as_json", is_flag=True, help="Print the list as one JSON array.")
@click.pass_context
def models(context: click.Context, as_json: bool) -> None:
    """List the packs, or fetch or switch to one.

    A pack is a set of weights fitted on one surrogate model.
    """
    if context.invoked_subcommand:
        return
    from ghostlight import packs, settings

    in_use = settings.load().pack
    folders = packs.pack_folders()
    entries = [_entry(folder, name == in_use) for name, folder in folders.items()]
    click.echo(json.dumps(entries) if as_json else "\n\n".join(map(_describe, entries)))
    if in_use not in folders:
        click.echo(f"Warning: the pack in use, {in_use!r}, is gone: run `ghostlight models use NAME`", err=True)


@models.command()
@click.argument("name")
def fetch(name: str) -> None:
    """Fetch the model of the pack NAME, without switching to it."""
    _make_ready(name)
    click.echo(f"The pack {name} is ready.")


@models.command()
@click.argument("name")
def use(name: str) -> None:
    """Switch to the pack NAME, fetching its model first if need be."""
    from ghostlight import settings
    from ghostlight.service.client import control

    _make_ready(name)
    settings.update(pack=name)
    click.echo(f"Now using the pack {name}." + (" The daemon is loading it." if control("reload") else ""))


def _make_ready(name: str) -> None:
    from ghostlight.engine.install import install_pack
    from ghostlight.packs import find_pack

    pack = find_pack(name)
    _check_weights(pack)
    fetch_model(pack)
    # Checks the hash of a model that was already there.
    install_pack(pack)


def _check_weights(pack: "PackInfo") -> None:
    from ghostlight.packs.scorer import Scorer

    Scorer.load(pack)


def _entry(folder: Path, in_use: bool) -> dict[str, object]:
    from ghostlight.engine.install import is_installed
    from ghostlight.packs import read_pack

    entry: dict[str, object] = {"name": folder.name, "in_use": in_use, "folder": str(folder)}
    entry |= {"description": None, "surrogate": None, "fetched": False, "error": None}
    try:
        pack = read_pack(folder)
        surrogate = pack.surrogate.gguf or f"{pack.surrogate.name} {pack.surrogate.quantisation}"
        entry |= {"description": pack.description, "surrogate": surrogate, "fetched": is_installed(pack)}
        _check_weights(pack)
    except GhostlightError as error:
        entry["error"] = str(error)
    return entry


def _describe(entry: dict[str, object]) -> str:
    details = [
        entry["description"],
        entry["surrogate"] and f"Model: {entry['surrogate']}, {'fetched' if entry['fetched'] else 'not fetched'}",
        entry["error"] and f"Cannot be used: {entry['error']}",
    ]
    heading = printable(entry["name"]) + (" (in use)" if entry["in_use"] else "")
    return "\n  ".join([heading, *(printable(detail) for detail in details if detail)])
