"""The `ghostlight` command. Each command's module imports what is slow only when the command runs."""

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
from ghostlight.cli.fitting import evaluate, fit
from ghostlight.cli.models import models
from ghostlight.cli.serve import serve
from ghostlight.cli.setup import finish_install, setup
from ghostlight.cli.status import status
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
    models,
    pairing_code,
    pause,
    quit_daemon,
    resume,
    serve,
    setup,
    start,
    status,
    uninstall,
]


class OneLineErrors(click.Group):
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
      ghostlight check essay.txt     check a file, a saved page or mail
      ghostlight extension chromium  print the folder to load in the browser
      ghostlight status              see what the daemon is doing

    A mark is evidence, not proof.
    """
