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
    sensitivity          for `check` and the tray: cautious, standard or sensitive
    device               cpu, gpu, or auto for the one that set-up found fastest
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
    from ghostlight.devices import DeviceSetting
    from ghostlight.results import Sensitivity
    from ghostlight.service.client import control

    chosen = getattr(settings.Settings(), name) if value == "default" else value
    if name == "pack":
        packs.find_pack(chosen)
    choices = {"sensitivity": get_args(Sensitivity), "device": get_args(DeviceSetting)}.get(name)
    if choices and chosen not in choices:
        raise GhostlightError(f"the {name} is one of {', '.join(choices)}")
    settings.update(**{name: chosen})
    if control("reload") and name == "port":
        click.echo("The daemon keeps its present port until it next starts.", err=True)
