from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from ghostlight.readers.formats import Format

if TYPE_CHECKING:
    from ghostlight.results import Sensitivity

EXAMPLE = Path(__file__).with_name("example.md")
# Spelled out, because `--help` must not wait for msgspec. A test keeps it in step with `Sensitivity`.
SENSITIVITIES = ("cautious", "standard", "sensitive")


def _known_encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    import webencodings

    for spelling in (name, name.replace("-", "")) if name else ():
        if webencodings.lookup(spelling):
            return spelling
    if name:
        raise click.BadParameter(f"{name!r} is not an encoding that browsers know, such as windows-1252 or utf-16le")
    return None


@click.command()
@click.argument("inputs", nargs=-1, metavar="INPUT...")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON a document.")
@click.option("--csv", "as_csv", is_flag=True, help="Print one row of CSV a document.")
@click.option("--all", "show_all", is_flag=True, help="Print every passage in full, marked or not.")
@click.option("--scan", is_flag=True, help="Faster: clear plain cases early, and skip the methods' scores.")
@click.option("--sensitivity", type=click.Choice(SENSITIVITIES), help="How much evidence a mark needs.")
@click.option("--mail", is_flag=True, help="Take text, HTML and JSON Lines as the bodies of mails.")
@click.option("--quoted", is_flag=True, help="Judge all of a mail: quotes, forwarded parts and signatures too.")
@click.option("--format", "form", type=click.Choice(get_args(Format)), help="By default, suffix or content decides.")
@click.option("--encoding", metavar="NAME", callback=_known_encoding, help="Of text files that are not UTF-8.")
@click.option("--example", is_flag=True, help="Check a bundled example of human and model-written paragraphs.")
def check(
    inputs: tuple[str, ...],
    as_json: bool,
    as_csv: bool,
    show_all: bool,
    scan: bool,
    sensitivity: "Sensitivity | None",
    mail: bool,
    quoted: bool,
    form: Format | None,
    encoding: str | None,
    example: bool,
) -> None:
    """Check files for paragraphs that a language model probably wrote.

    An INPUT is text, Markdown, HTML, an .eml message, an mbox, a Maildir, JSON Lines of {"id", "text"}, or - for
    standard input. In mail, only the sender's own words are judged.

    The exit status is 0 whatever the verdicts, and 1 if an input could not be read.
    """
    if as_json and as_csv:
        raise click.UsageError("choose --json or --csv, not both")
    if not inputs and not example:
        raise click.UsageError("name a file to check, or - for standard input, or try --example")

    from ghostlight import settings
    from ghostlight.cli.checking import check_inputs
    from ghostlight.cli.reports.data import CsvReport, JsonReport
    from ghostlight.cli.reports.readable import ReadableReport
    from ghostlight.readers.inputs import ReadOptions
    from ghostlight.results import Options

    chosen = settings.load(lambda warning: click.echo(f"Warning: {warning}", err=True))
    all_read = check_inputs(
        [str(EXAMPLE), *inputs] if example else inputs,
        ReadOptions(form, encoding, "mail" if mail else "page", quoted),
        Options(scan=scan, sensitivity=sensitivity or chosen.sensitivity),
        chosen.pack,
        JsonReport() if as_json else CsvReport() if as_csv else ReadableReport(show_all),
    )
    if not all_read:
        raise SystemExit(1)
