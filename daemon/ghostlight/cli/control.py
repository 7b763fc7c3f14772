"""The command-line equals of the tray's pause, quit, pairing code and logs."""

import click

from ghostlight.errors import GhostlightError

NOT_RUNNING = "the daemon is not running; start it with `ghostlight start`"


@click.command()
def pause() -> None:
    """Stop automatic scans, even past a restart. Checks that you ask for still run."""
    from ghostlight.service.client import control

    if control("pause") is None:
        raise GhostlightError(NOT_RUNNING)
    click.echo("Automatic scans are paused until `ghostlight resume`.")


@click.command()
def resume() -> None:
    """Start automatic scans again after a pause."""
    from ghostlight.service.client import control

    if control("resume") is None:
        raise GhostlightError(NOT_RUNNING)
    click.echo("Automatic scans are on.")


@click.command("quit")
def quit_daemon() -> None:
    """Stop the daemon."""
    from ghostlight.service.instance import stop_daemon

    click.echo("Ghostlight has stopped." if stop_daemon() else "Ghostlight was not running.")


@click.command()
def pairing_code() -> None:
    """Print the code for an extension that asks for one.

    Only a browser that blocks native messaging needs it, such as a Snap or Flatpak one. Keep it as you would a
    password.
    """
    from ghostlight.service import client, pairing

    if pairing.read() is None:
        client.current_status()  # A running daemon writes the file again.
    known = pairing.read()
    if known is None:
        raise GhostlightError(NOT_RUNNING)
    click.echo(known.code)


@click.command()
@click.option("--lines", "-n", type=click.IntRange(min=1), default=50, show_default=True, help="How many to print.")
@click.option("--path", "only_path", is_flag=True, help="Print the log's path instead.")
def logs(lines: int, only_path: bool) -> None:
    """Print the end of the daemon's log."""
    from ghostlight.service.logs import file

    if only_path:
        click.echo(file())
    elif file().is_file():
        click.echo("\n".join(file().read_text(encoding="utf-8", errors="replace").splitlines()[-lines:]))
    else:
        click.echo("There is no log yet: the daemon has not run.", err=True)
