"""The `ghostlight` command. Each command's module imports what is slow only when the command runs."""

import os
import sys
from contextlib import suppress
from typing import Any

import click

from ghostlight import __version__
from ghostlight.cli.bundle import bundle
from ghostlight.cli.check import check
from ghostlight.cli.config import config
from ghostlight.cli.control import logs, pairing_code, pause, quit_daemon, resume
from ghostlight.cli.corpus import corpus
from ghostlight.cli.desktop import autostart, clipboard, start
from ghostlight.cli.doctor import doctor
from ghostlight.cli.extension import extension
from ghostlight.cli.fitting import evaluate, fit, train
from ghostlight.cli.mail_filter import mail_filter
from ghostlight.cli.models import models
from ghostlight.cli.serve import serve
from ghostlight.cli.setup import finish_install, setup
from ghostlight.cli.status import status
from ghostlight.cli.terminal import printable
from ghostlight.cli.uninstall import uninstall
from ghostlight.errors import GhostlightError

COMMANDS: list[click.Command] = [
    autostart,
    bundle,
    check,
    clipboard,
    config,
    corpus,
    doctor,
    evaluate,
    extension,
    finish_install,
    fit,
    logs,
    mail_filter,
    models,
    pairing_code,
    pause,
    quit_daemon,
    resume,
    serve,
    setup,
    start,
    status,
    train,
    uninstall,
]


class OneLineErrors(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:  # noqa: ANN401
        try:
            return super().main(*arguments, **options)
        except OSError as error:
            with suppress(OSError):
                place = f"{error.filename}: " if error.filename else ""
                click.echo(f"Error: {printable(place + (error.strerror or str(error)).lower())}", err=True)
            # Python would otherwise try again at exit to write what a full disk refused.
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            raise SystemExit(1) from error

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except GhostlightError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=OneLineErrors, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ghostlight")
def main() -> None:
    """Mark the paragraphs that a language model probably wrote. No text leaves this computer.

    \b
    A first use:
      ghostlight setup               fetch the model, register with browsers
      ghostlight check essay.txt     check a file, a folder or mail
      ghostlight extension chromium  print the folder to load in the browser
      ghostlight status              see what the daemon is doing

    A mark is evidence, not proof.
    """
    # Python has None for a stream that was closed. Progress and warnings are then dropped.
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: PTH123, SIM115
