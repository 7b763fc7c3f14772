"""`ghostlight setup`, and the last steps of the installer."""

import os
import sys

import click

from ghostlight.errors import GhostlightError
from ghostlight.install.hardware import ENGINE_CHOICES

no_desktop_option = click.option(
    "--no-desktop", is_flag=True, help="Register with no browser, and do not start at login."
)
engine_option = click.option(
    "--engine",
    metavar="BUILD",
    type=click.Choice(ENGINE_CHOICES),
    help="Install this build of llama.cpp: auto, cpu, metal, vulkan, a CUDA one such as cu124, or source.",
)


@click.command()
@no_desktop_option
@engine_option
def setup(no_desktop: bool, engine: str | None) -> None:
    """Fetch the model, register with browsers, and start at login.

    It asks nothing, and is safe to repeat. Where there is a GPU, it times it against the CPU and takes the faster.
    """
    _set_up(no_desktop, engine)
    if not no_desktop:
        _explain_extensions()


@click.command(hidden=True)
@no_desktop_option
@engine_option
@click.option("--offline", is_flag=True)
@click.pass_context
def finish_install(context: click.Context, no_desktop: bool, engine: str | None, offline: bool) -> None:
    from ghostlight.cli.check import check
    from ghostlight.desktop.launch import ensure_daemon
    from ghostlight.service.instance import stop_daemon

    how_to_call = _place_command()
    stop_daemon()
    _set_up(no_desktop, engine, may_compile=not offline)
    try:
        ensure_daemon().close()
        click.echo("Ghostlight is running.")
    except GhostlightError as error:
        _warn(f"{error}\n`ghostlight check` works all the same, but the extensions do not.")
    click.echo("Here is its check of an example:\n")
    context.invoke(check, example=True)
    if not no_desktop:
        _explain_extensions()
    click.echo(f"\nGhostlight is installed. {how_to_call}")


def _set_up(no_desktop: bool, engine: str | None, may_compile: bool = True) -> None:
    from ghostlight import settings
    from ghostlight.cli.progress import fetch_model
    from ghostlight.desktop.placement import Account
    from ghostlight.engine.install import install_pack
    from ghostlight.install import setting_up
    from ghostlight.packs import find_pack
    from ghostlight.storage import locked

    with locked(setting_up.lock_file(), lambda: click.echo("Another set-up is running. Waiting for it to end.")):
        pack = find_pack(settings.load(_warn).pack)
        fetch_model(pack)
        # A model that is there but damaged is fetched again.
        install_pack(pack)
        click.echo(f"The model of the pack {pack.name} is ready.")
        setting_up.choose_engine(engine, pack.name, may_compile=may_compile)
        setting_up.build_extensions()
        if not no_desktop:
            setting_up.join_desktop(Account.current())
            click.echo("Browsers can now find Ghostlight.")
        setting_up.refresh_daemon()


def _warn(warning: str) -> None:
    click.echo(f"Warning: {warning}", err=True)


def _explain_extensions() -> None:
    from ghostlight.desktop.extension_build import folder
    from ghostlight.install.setting_up import thunderbird_archives

    click.secho("\nTo add the extension", bold=True)
    click.echo(
        f"""\
Chrome, Chromium, Edge or Brave: open chrome://extensions, switch on Developer mode,
  choose "Load unpacked" and pick {folder("chromium")}
Firefox, until it next closes (docs/extension.md tells how to keep it): open about:debugging,
  choose "This Firefox", then "Load Temporary Add-on", and pick {folder("firefox") / "manifest.json"}
Thunderbird: open "Add-ons and Themes", choose "Install Add-on From File" under the cog,
  and pick {thunderbird_archives()[0]}"""
    )


def _place_command() -> str:
    """Returns how to call it."""
    import shutil

    from ghostlight.desktop.placement import Account
    from ghostlight.desktop.scripts import command_script
    from ghostlight.paths import HOME_VARIABLE

    script = command_script(Account.current())
    if script.path.exists() and HOME_VARIABLE.encode() not in script.path.read_bytes():
        return f"{script.path} was not the installer's, and stays. Use {sys.executable} -m ghostlight"
    script.place()
    found = shutil.which("ghostlight")
    if found and script.path.samefile(found):
        return "`ghostlight --help` lists its commands."
    advice = (
        f'\nTo call it as `ghostlight`, run: export PATH="{script.path.parent}:$PATH"' if os.name == "posix" else ""
    )
    return f"Its command is {script.path}{advice}"
