"""Starting the daemon now or at login, and checking the clipboard as the tray does."""

import click


@click.command()
def start() -> None:
    """Start the daemon in the background, unless it is running."""
    from ghostlight.desktop.launch import ensure_daemon

    with ensure_daemon() as daemon:
        click.echo(f"Ghostlight is running (process {daemon.last_status.pid}).")


@click.command()
@click.argument("switch", type=click.Choice(("on", "off")), required=False)
def autostart(switch: str | None) -> None:
    """Say or set whether the daemon starts when you log in."""
    from ghostlight.desktop.autostart import is_enabled, set_enabled
    from ghostlight.desktop.placement import Account

    if switch:
        set_enabled(Account.current(), switch == "on")
    click.echo(f"Starting at login is {'on' if is_enabled(Account.current()) else 'off'}.")


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("options", nargs=-1, type=click.UNPROCESSED, metavar="")
def clipboard(options: tuple[str, ...]) -> None:
    """Check the text on the clipboard. It takes the options of `check`."""
    import subprocess

    from ghostlight.desktop.clipboard import read
    from ghostlight.desktop.scripts import module_command

    command = [*module_command("ghostlight"), "check", "--format", "text", *options, "-"]
    raise SystemExit(subprocess.run(command, input=read().encode(errors="replace")).returncode)
