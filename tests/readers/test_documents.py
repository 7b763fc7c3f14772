"""Word, OpenDocument, RTF, EPUB and PDF files, as LibreOffice saves them."""

import io
import random
import subprocess
import zipfile
from contextlib import closing

import pypdfium2 as pdfium
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image

from ghostlight import limits
from ghostlight.readers.extracted import ExtractedText
from tests.documents import EDITED, ESSAY, FOOTNOTE, LONG_ESSAY, TITLE, saved, text_of, zipped
from tests.mails import wrapped
from tests.samples import HUMAN

SUFFIXES = (".docx", ".odt", ".rtf", ".epub", ".pdf")


def content(name):
    return (saved() / name).read_bytes()


def paragraphs(items):
    [item] = items
    assert item.problem is None
    return [block.text for block in item.document.blocks]


def cause(items):
    [item] = items
    assert item.failed
    return item.problem


def changed(name, parts):
    with zipfile.ZipFile(saved() / name) as archive:
        return zipped({part: archive.read(part) for part in archive.namelist()} | parts)


@pytest.mark.parametrize("name", [*(f"essay{suffix}" for suffix in SUFFIXES), "two-columns.pdf"])
def test_each_format_gives_the_writer_s_paragraphs_with_or_without_its_suffix(read, name):
    assert paragraphs(read(name, content(f"essay/{name}"))) == [TITLE, *ESSAY]
    assert paragraphs(read("download", content(f"essay/{name}"))) == [TITLE, *ESSAY]


@pytest.mark.parametrize("name", ["edited.docx", "edited.odt", "edited.rtf"])
def test_deletions_comments_notes_and_hidden_text_are_left_out(read, name):
    [item] = read(name, content(name))
    assert (paragraphs([item]), item.not_read) == (EDITED, ["footnotes and endnotes"])


def test_a_text_box_is_read_once_and_moved_text_where_it_now_stands(read):
    box = "<w:txbxContent><w:p><w:r><w:t>Boxed.</w:t></w:r></w:p></w:txbxContent>"
    body = f"""<w:document xmlns:w="w" xmlns:mc="mc"><w:body><w:p>
        <w:moveFrom><w:r><w:t>Moved. </w:t></w:r></w:moveFrom><w:r><w:t>Before </w:t></w:r>
        <w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>
        <w:r><w:instrText>PAGE</w:instrText></w:r><w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>after. </w:t></w:r>
        <w:moveTo><w:r><w:t>Moved.</w:t></w:r></w:moveTo></w:p></w:body></w:document>"""
    found = read("a.docx", changed("edited.docx", {"word/document.xml": body}))
    assert paragraphs(found) == ["Before after. Moved.", "Boxed."]


def test_rtf_bytes_are_read_in_their_font_s_encoding(read):
    fonts = r"{\fonttbl{\f0\fbidi \froman\fcharset0 Times;}{\f1\fnil\fcharset134 SimSun;}}"
    assert paragraphs(read("a.rtf", rf"{{\rtf1\ansicpg936{fonts}\f0\'93a\'94 {{\f1\'d6\'d0}}}}")) == ["“a” 中"]
    assert paragraphs(read("a.rtf", r"{\rtf1{\fonttbl" + r"\f1\fcharset0" * 20_000 + "}Words.}")) == ["Words."]


def test_a_document_of_endless_markup_is_refused(read):
    for tag, count in (("<p/>", limits.MAX_PARAGRAPHS), ("<r/>", limits.MAX_XML_TAGS)):
        body = f"<document>{tag * (count + 1)}</document>"
        assert "too large" in cause(read("a.docx", changed("edited.docx", {"word/document.xml": body})))


def test_an_entity_in_a_document_reads_no_file(read, tmp_path):
    (tmp_path / "private.txt").write_text("PRIVATE")
    body = f"""<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>
        <document><p><r><t>Words &e;</t></r></p></document>"""
    assert paragraphs(read("a.docx", changed("edited.docx", {"word/document.xml": body}))) == ["Words"]


@pytest.mark.parametrize("name", ["spaced.pdf", "double-spaced.pdf", "three-columns.pdf"])
def test_pdf_paragraphs_are_joined_across_pages_without_heads_or_hyphens(read, name):
    assert paragraphs(read(name, content(name))) == LONG_ESSAY


def test_the_narrow_pdf_does_break_words():
    with closing(pdfium.PdfDocument(content("three-columns.pdf"))) as pdf:
        assert sum(page.get_textpage().get_text_range().count("\ufffe") for page in pdf) > 50


def test_a_footnote_follows_the_paragraph_that_it_interrupts(read):
    found = paragraphs(read("a.pdf", content("footnote.pdf")))
    assert [text for text in found if not text.endswith(FOOTNOTE)] == LONG_ESSAY
    assert len(found) == len(LONG_ESSAY) + 1


def test_each_page_begins_where_its_words_do(read):
    [item] = read("a.pdf", content("spaced.pdf"))
    text = ExtractedText(item.document).text
    with closing(pdfium.PdfDocument(content("spaced.pdf"))) as pdf:
        for page, start in zip(pdf, item.page_starts, strict=True):
            body = page.get_textpage().get_text_bounded(bottom=80, top=page.get_height() - 80)
            assert body.split()[:3] == text[start:].split()[:3]


@pytest.mark.parametrize("rotation", [0, 90])
def test_columns_that_were_drawn_row_by_row_or_sideways_are_read_in_order(read, rotation):
    columns = [wrapped(text, 45).splitlines() for text in HUMAN[:2]]
    figure, file = Figure((10, 10)), io.BytesIO()
    cells = [(row, column, line) for column, lines in enumerate(columns) for row, line in enumerate(lines)]
    for row, column, line in sorted(cells, key=lambda cell: cell[1] if rotation else cell[0]):
        across, down = 0.1 + 0.42 * column, 0.1 + 0.017 * row
        place = (down, across) if rotation else (across, 1 - down)
        figure.text(*place, line, rotation=rotation, rotation_mode="anchor")
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(file, format="pdf")
    assert " ".join(paragraphs(read("a.pdf", file.getvalue()))) == " ".join(HUMAN[:2])


def test_a_scan_says_so_and_scanned_pages_among_others_are_listed(read, tmp_path):
    Image.new("L", (200, 300), 200).save(tmp_path / "scan.pdf")
    assert "a scan, with no text" in cause(read("a.pdf", (tmp_path / "scan.pdf").read_bytes()))
    joining = ["qpdf", "--empty", "--pages", saved() / "spaced.pdf", tmp_path / "scan.pdf", "--", "-"]
    [item] = read("a.pdf", subprocess.run(joining, capture_output=True, check=True).stdout)
    assert (paragraphs([item]), item.not_read) == (LONG_ESSAY, ["1 scanned page with no text"])


def test_a_pdf_of_too_many_pages_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PDF_PAGES", 2)
    assert cause(read("a.pdf", content("spaced.pdf"))) == "too large: the limit is 2 pages"


@pytest.mark.parametrize("name", ["locked.docx", "locked.odt", "locked.pdf"])
def test_an_encrypted_file_says_so(read, name):
    assert "encrypted with a password" in cause(read(name, content(name)))


def test_only_a_book_whose_text_is_locked_is_called_encrypted(read):
    def book(locked):
        lock = f'<encryption><CipherReference URI="{locked}"/></encryption>'
        return read("a.epub", changed("essay/essay.epub", {"META-INF/encryption.xml": lock}))

    assert cause(book("OEBPS/sections/section0001.xhtml")) == "encrypted with DRM"
    assert paragraphs(book("OEBPS/fonts/serif.otf")) == [TITLE, *ESSAY]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_empty_or_truncated_file_says_so(read, suffix):
    whole = content(f"essay/essay{suffix}")
    assert cause(read(f"a{suffix}", b"")) == "empty"
    for length in (len(whole) // 10, len(whole) // 2, len(whole) - 30):
        assert "cut short" in cause(read(f"a{suffix}", whole[:length]))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_misnamed_file_is_told_what_it_is(read, suffix):
    whole = content(f"essay/essay{suffix}")
    for wrong in {*SUFFIXES, ".txt", ".html", ".csv", ".eml", ".msg"} - {suffix}:
        assert cause(read(f"a{wrong}", whole)).endswith(f"--format {suffix[1:]}"), wrong
    assert paragraphs(read("a.txt", whole, format=suffix[1:])) == [TITLE, *ESSAY]
    assert "does not begin as one" in cause(read(f"a{suffix}", HUMAN[0]))


def test_an_old_word_file_is_told_how_to_be_saved(read):
    assert all("save it as" in cause(read(name, content("old.doc"))) for name in ("old.doc", "renamed.docx"))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_damaged_file_gives_text_or_one_line(read, suffix):
    chance = random.Random(0)
    for _ in range(15):
        damaged = bytearray(content(f"essay/essay{suffix}"))
        for _ in range(chance.randint(1, 6)):
            damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        [item] = read(f"a{suffix}", damaged)
        assert len(item.problem.splitlines()) == 1 if item.problem else text_of(item).encode()
