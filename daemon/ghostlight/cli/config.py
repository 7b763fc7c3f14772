from typing import get_args

import click

from ghostlight.errors import GhostlightError


@click.command()
@click.argument("name", required=False)
@click.argument("value", required=False)
def config(name: str | None, value: str | None) -> None:
    """Show the settings, or set NAME to VALUE.

    The VALUE `default` undoes a setting.

    \b
    pack                 the pack in use; `ghostlight models` lists them
    port                 the daemon's port; by default it finds a free one
    idle_unload_seconds  idle time until the model leaves memory; 0 is never
    sensitivity          for `check`: cautious, standard or sensitive
    """
    from msgspec.structs import asdict

    from ghostlight import settings

    shown = {key: "default" if chosen is None else chosen for key, chosen in asdict(settings.read()).items()}
    if name is None:
        click.echo("\n".join(f"{key} = {chosen}" for key, chosen in shown.items()))
    elif name not in shown:
        raise GhostlightError(f"there is no setting {name!r}; the settings are {', '.join(shown)}")
    elif value is None:
        click.echo(shown[name])
    else:
        _set(name, value)


def _set(name: str, value: str) -> None:
    from ghostlight import packs, settings
    from ghostlight.results import Sensitivity
    from ghostlight.service.client import control

    chosen = getattr(settings.Settings(), name) if value == "default" else value
    if name == "pack":
        packs.find_pack(chosen)
    if name == "sensitivity" and chosen not in get_args(Sensitivity):
        raise GhostlightError(f"the sensitivity is one of {', '.join(get_args(Sensitivity))}")
    settings.update(**{name: chosen})
    if control("reload") and name == "port":
        click.echo("The daemon keeps its present port until it next starts.", err=True)
