from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from ghostlight.readers.formats import Format

if TYPE_CHECKING:
    from ghostlight.results import Sensitivity, Verdict

EXAMPLE = Path(__file__).with_name("example.md")
# Spelled out, because `--help` must not wait for msgspec. A test keeps it in step with `Sensitivity`.
SENSITIVITIES = ("cautious", "standard", "sensitive")
UNREADABLE_STATUS = 1
REACHED_STATUS = 3


def _codec(_context: click.Context, _option: click.Parameter, label: str | None) -> str | None:
    from ghostlight.readers.decoding import codec_name

    try:
        return codec_name(label) if label else None
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


@click.command()
@click.argument("inputs", nargs=-1, metavar="INPUT...")
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Also write a report as one HTML page.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON a document.")
@click.option("--csv", "as_csv", is_flag=True, help="Print one row of CSV a document.")
@click.option("--all", "show_all", is_flag=True, help="Print every passage in full, with all its scores.")
@click.option("--fail-on", type=click.Choice(["likely_ai", "possibly_ai"]), help="Exit 3 if a document reaches it.")
@click.option("--scan", is_flag=True, help="Faster: clear plain cases early, and skip the methods' scores.")
@click.option("--sensitivity", type=click.Choice(SENSITIVITIES), help="How much evidence a mark needs.")
@click.option("--pack", metavar="NAME", help="Use this pack, without switching to it.")
@click.option("--exclude", metavar="GLOB", multiple=True, help="Pass over these files or folders. Can be repeated.")
@click.option("--column", metavar="NAME", help="The column of a table that holds the text, by name or number.")
@click.option("--mail", is_flag=True, help="Take text, HTML and rows as the bodies of mails.")
@click.option("--quoted", is_flag=True, help="Judge all of a mail: quotes, forwarded parts and signatures too.")
@click.option("--attachments", is_flag=True, help="Check a mail's attached documents too, each on its own.")
@click.option("--format", "form", type=click.Choice(get_args(Format)), help="By default, suffix or content decides.")
@click.option("--encoding", metavar="NAME", callback=_codec, help="Of text in a rare encoding. Others are detected.")
@click.option("--example", is_flag=True, help="Check a bundled example of human and model-written paragraphs.")
def check(
    inputs: tuple[str, ...],
    report: Path | None,
    as_json: bool,
    as_csv: bool,
    show_all: bool,
    fail_on: "Verdict | None",
    scan: bool,
    sensitivity: "Sensitivity | None",
    pack: str | None,
    exclude: tuple[str, ...],
    column: str | None,
    mail: bool,
    quoted: bool,
    attachments: bool,
    form: Format | None,
    encoding: str | None,
    example: bool,
) -> None:
    """Check files for paragraphs that a language model probably wrote.

    An INPUT is a folder, a .zip, or - for standard input; a Word, OpenDocument, RTF, EPUB or PDF file; text, Markdown
    or a saved page; CSV or JSON Lines with a document a row; or a message or mailbox. In mail, only the sender's own
    words are judged.

    The exit status is 0 whatever the verdicts, 1 if an input could not be read, and 3 if --fail-on was reached.
    """
    if as_json and as_csv:
        raise click.UsageError("choose --json or --csv, not both")
    if not inputs and not example:
        raise click.UsageError("name a file to check, or - for standard input, or try --example")

    from ghostlight import settings
    from ghostlight.cli.checking import check_inputs
    from ghostlight.cli.reports import Report, require_output
    from ghostlight.cli.reports.data import CsvReport, JsonReport, Threshold
    from ghostlight.cli.reports.readable import ReadableReport
    from ghostlight.readers.item import ReadOptions
    from ghostlight.results import Options

    require_output()
    chosen = settings.load(lambda warning: click.echo(f"Warning: {warning}", err=True))
    reports: list[Report] = []
    if report:
        from ghostlight.cli.reports.html import SavedReport

        reports.append(SavedReport(report))
    reports.append(JsonReport() if as_json else CsvReport() if as_csv else ReadableReport(show_all))
    threshold = Threshold(fail_on) if fail_on else None
    all_read = check_inputs(
        [str(EXAMPLE), *inputs] if example else inputs,
        ReadOptions(form, encoding, "mail" if mail else "page", quoted, attachments, column, exclude),
        Options(scan=scan, sensitivity=sensitivity or chosen.sensitivity),
        pack or chosen.pack,
        [*reports, threshold] if threshold else reports,
    )
    if threshold and threshold.reached:
        raise SystemExit(REACHED_STATUS)
    if not all_read:
        raise SystemExit(UNREADABLE_STATUS)
