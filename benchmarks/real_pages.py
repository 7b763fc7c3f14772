"""The extension on saved real pages, all of them written by people.

    python -m benchmarks.real_pages --browser firefox FOLDER

For each NAME.html: the share of the article's words that were read (if NAME.expected.html holds the article), whether
the layout moved, errors added, marks, and how many of three generated paragraphs put into it were marked exactly.
"""

from pathlib import Path

import click

from benchmarks.extension import browser_option, temporary_session
from tests.browser.real_pages import FOLDER, PLANTED, examine


def report(name: str, *cells: object) -> None:
    click.echo(f"{name:52}" + "".join(f"{cell!s:>8}" for cell in cells))


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path), default=FOLDER)
@click.option("--only", default="*", help="A pattern for the pages' names.")
@browser_option
def main(folder: Path, only: str, browser: str) -> None:
    pages = [page for page in sorted(folder.glob(f"{only}.html")) if not page.stem.endswith(".expected")]
    results = []
    report("page", "read", "moved", "errors", "marks", "planted")
    with temporary_session(browser) as session:
        for page in pages:
            found = examine(session, page)
            results.append(found)
            read = "" if found.words_read is None else f"{found.words_read:.0%}"
            report(page.stem, read, found.moved, len(found.errors), found.marks, found.planted_found)

    shares = [found.words_read for found in results if found.words_read is not None]
    click.echo(f"\nArticles of which 90% was read: {sum(share >= 0.9 for share in shares)} of {len(shares)}")
    click.echo(f"Pages whose layout moved: {sum(found.moved for found in results)} of {len(results)}")
    click.echo(f"Errors added: {[error for found in results for error in found.errors] or 0}")
    click.echo(f"Pages with a mark: {sum(found.marks > 0 for found in results)} of {len(results)}")
    planted = sum(found.planted_found for found in results)
    click.echo(f"Generated paragraphs marked on the right words: {planted} of {len(PLANTED) * len(results)}")


if __name__ == "__main__":
    main()
