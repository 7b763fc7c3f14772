"""The files that the readers' and the command line's tests share, made by real programs."""

import atexit
import functools
import io
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from ghostlight.readers.extracted import ExtractedText
from tests.office import DOUBLE_SPACED, INDENTED, flat_document, heading, paragraphs, save_all
from tests.samples import GENERATED, HUMAN

TITLE = "On Writing"
ESSAY = [*HUMAN[:4], *GENERATED[:3], *HUMAN[4:7]]
LONG_ESSAY = [*HUMAN, *GENERATED]
SUFFIXES = (".docx", ".odt", ".rtf", ".epub", ".pdf", ".txt")
FOOTNOTE = "A note at the foot of the page, which is no part of the paragraph."

_CHANGE = "<office:change-info><dc:creator>A</dc:creator><dc:date>2025-01-06T09:30:00</dc:date></office:change-info>"
_EDITED = f"""
<text:tracked-changes>
  <text:changed-region text:id="cut">
    <text:deletion>{_CHANGE}<text:p>DELETED </text:p></text:deletion>
  </text:changed-region>
  <text:changed-region text:id="new"><text:insertion>{_CHANGE}</text:insertion></text:changed-region>
</text:tracked-changes>
<text:p>One <text:change text:change-id="cut"/><text:change-start text:change-id="new"/>two <text:change-end
  text:change-id="new"/><office:annotation><text:p>COMMENT</text:p></office:annotation><text:span
  text:style-name="Hidden">HIDDEN </text:span><text:a xlink:href="https://example.org/">three</text:a><text:note
  text:note-class="footnote"><text:note-body><text:p>NOTE</text:p></text:note-body></text:note><text:s
  />“café” 😀 \\v{{.</text:p>
<text:p>Four<text:tab/>five.</text:p>"""
EDITED = ["One two three “café” 😀 \\v{.", "Four\tfive."]


@functools.cache
def saved():
    """A folder. Its subfolder "essay" holds one essay in each format."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    (folder / "essay").mkdir()
    essay, long_essay = heading(TITLE) + paragraphs(ESSAY), paragraphs(LONG_ESSAY)
    note = f'<text:note text:note-class="footnote"><text:note-body><text:p text:style-name="Footnote">{FOOTNOTE}'
    noted = long_essay.replace("</text:p>", f"{note}</text:p></text:note-body></text:note></text:p>", 1)
    documents = {f"essay/essay{suffix}": flat_document(essay) for suffix in SUFFIXES}
    documents |= {f"edited{suffix}": flat_document(_EDITED) for suffix in (".docx", ".odt", ".rtf")}
    documents |= {name: flat_document(essay) for name in ("locked.docx", "locked.odt", "old.doc")}
    documents |= {
        "essay/two-columns.pdf": flat_document(essay, INDENTED, columns=2, hyphenate=True),
        "spaced.pdf": flat_document(long_essay),
        "double-spaced.pdf": flat_document(long_essay, DOUBLE_SPACED),
        "three-columns.pdf": flat_document(long_essay, INDENTED, columns=3, hyphenate=True),
        "footnote.pdf": flat_document(noted),
    }
    save_all({folder / name: document for name, document in documents.items()})
    encrypt = ["qpdf", "--encrypt", "secret", "secret", "256", "--", "essay/essay.pdf", "locked.pdf"]
    subprocess.run(encrypt, cwd=folder, check=True)
    return folder


def zipped(files, method=zipfile.ZIP_DEFLATED):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", method) as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return archive.getvalue()


def text_of(item):
    assert item.problem is None
    return ExtractedText(item.document).text
