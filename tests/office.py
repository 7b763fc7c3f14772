"""Documents that LibreOffice saves, for tests and benchmarks. It starts slowly, so one run of it saves them all."""

import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path

from tests.harness import PATIENCE

_FILTERS = {
    ".docx": "MS Word 2007 XML",
    ".doc": "MS Word 97",
    ".odt": "writer8",
    ".rtf": "Rich Text Format",
    ".epub": "EPUB",
    ".pdf": "writer_pdf_Export",
    ".txt": "Text",
}
_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {"office": "office", "style": "style", "text": "text", "fo": "xsl-fo-compatible"}.items()
)
SPACED = 'fo:margin-bottom="8pt"'
INDENTED = 'fo:text-indent="18pt" fo:text-align="justify"'
DOUBLE_SPACED = 'fo:text-indent="36pt" fo:line-height="200%"'
RUNNING_HEAD = "The Collected Essays"

_MACRO = """
Sub Save(source, target, filter, password)
  Dim hidden(0) As New com.sun.star.beans.PropertyValue
  hidden(0).Name = "Hidden" : hidden(0).Value = True
  Dim form(1) As New com.sun.star.beans.PropertyValue
  form(0).Name = "FilterName" : form(0).Value = filter
  Dim keys(1) As New com.sun.star.beans.NamedValue
  keys(0).Name = "OOXPassword" : keys(0).Value = "secret"
  keys(1).Name = "CryptoType" : keys(1).Value = "Standard"
  If password And filter = "writer8" Then form(1).Name = "Password" : form(1).Value = "secret"
  If password And filter <> "writer8" Then form(1).Name = "EncryptionData" : form(1).Value = keys()
  document = StarDesktop.loadComponentFromURL(source, "_blank", 0, hidden())
  document.storeToURL(target, form())
  document.close(True)
End Sub
"""
_LIBRARY = 'xmlns:library="http://openoffice.org/2000/library"'
_PROFILE = {
    "basic/script.xlc": f'<library:libraries {_LIBRARY}><library:library library:name="Standard"/></library:libraries>',
    "basic/Standard/script.xlb": (
        f'<library:library {_LIBRARY} library:name="Standard"><library:element library:name="Tests"/></library:library>'
    ),
    # Without this, the first start would replace the macros.
    "registrymodifications.xcu": (
        '<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Setup/Office">'
        '<prop oor:name="ooSetupInstCompleted"><value>true</value></prop></item></oor:items>'
    ),
}


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(f'<text:p text:style-name="Body">{escape(text)}</text:p>' for text in texts)


def heading(text: str) -> str:
    return f'<text:h text:style-name="Heading_20_1" text:outline-level="1">{escape(text)}</text:h>'


def flat_document(body: str, style: str = SPACED, columns: int = 1, hyphenate: bool = False) -> str:
    """OpenDocument as one XML file, on short pages with a running head and page numbers."""
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {_NAMESPACES} xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xlink="http://www.w3.org/1999/xlink"
    office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">
  <office:styles>
    <style:style style:name="Body" style:family="paragraph">
      <style:paragraph-properties {style}/>
      <style:text-properties fo:font-size="12pt" fo:language="en" fo:country="US"
          fo:hyphenate="{str(hyphenate).lower()}"/>
    </style:style>
    <style:style style:name="Heading_20_1" style:display-name="Heading 1" style:family="paragraph">
      <style:paragraph-properties fo:margin-bottom="10pt"/><style:text-properties fo:font-size="18pt"/>
    </style:style>
    <style:style style:name="Footnote" style:family="paragraph">
      <style:text-properties fo:font-size="9pt"/>
    </style:style>
  </office:styles>
  <office:automatic-styles>
    <style:style style:name="Hidden" style:family="text"><style:text-properties text:display="none"/></style:style>
    <style:page-layout style:name="Page">
      <style:page-layout-properties fo:page-width="21cm" fo:page-height="17cm" fo:margin="2cm">
        <style:columns fo:column-count="{columns}" fo:column-gap="0.8cm"/>
      </style:page-layout-properties>
      <style:header-style><style:header-footer-properties fo:margin-bottom="0.7cm"/></style:header-style>
      <style:footer-style><style:header-footer-properties fo:margin-top="0.7cm"/></style:footer-style>
    </style:page-layout>
  </office:automatic-styles>
  <office:master-styles>
    <style:master-page style:name="Standard" style:page-layout-name="Page">
      <style:header><text:p>{RUNNING_HEAD}</text:p></style:header>
      <style:footer><text:p>Page <text:page-number text:select-page="current"/></text:p></style:footer>
    </style:master-page>
  </office:master-styles>
  <office:body><office:text>{body}</office:text></office:body>
</office:document>"""


def save_all(documents: Mapping[Path, str]) -> None:
    """Each flat document, in the format of its path's suffix. One whose name begins with "locked" gets a password."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        calls = []
        for number, (target, document) in enumerate(documents.items()):
            source = work / f"{number}.fodt"
            source.write_text(document, "utf-8")
            is_locked = target.name.startswith("locked")
            calls.append(f'Save("{source.as_uri()}", "{target.as_uri()}", "{_FILTERS[target.suffix]}", {is_locked})')
        code = escape("\n".join([_MACRO, "Sub Main", *calls, "End Sub"]))
        module = f'<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Tests" script:language="StarBasic">{code}</script:module>'  # noqa: E501
        for path, content in (_PROFILE | {"basic/Standard/Tests.xba": module}).items():
            (work / "user" / path).parent.mkdir(parents=True, exist_ok=True)
            (work / "user" / path).write_text(content, "utf-8")
        command = ["soffice", "--headless", f"-env:UserInstallation={work.as_uri()}", "macro:///Standard.Tests.Main"]
        subprocess.run(command, check=True, capture_output=True, timeout=5 * PATIENCE)
    missing = [target.name for target in documents if not target.exists()]
    assert not missing, f"LibreOffice did not save {missing}"
