"""The lines of a PDF, from PDFium."""

import ctypes
import math
import re
import statistics
import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.decoding import whole_characters
from ghostlight.readers.item import Item, ReadOptions
from ghostlight.readers.pdf.layout import Line, in_reading_order
from ghostlight.readers.pdf.paragraphs import join_lines
from ghostlight.readers.source import Source

# PDFium puts U+FFFE in the place of a hyphen and the line break after it.
_LINE = re.compile(r"\S(?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_WORD = re.compile(r"\S+")
_DIGITS_AFTER_WORD = re.compile(r"(?<=[a-z)][a-z.,;:!?”’)])\d{1,3}\b")
_GUTTER_EMS = 1.2
# PDFium is not thread-safe.
_LOCK = threading.Lock()


def read_pdf(source: Source, _: ReadOptions) -> Iterator[Item]:
    content = source.read_whole(limits.MAX_RICH_FILE_BYTES)
    # PDFium would rebuild what it can, and say nothing of the rest.
    if content.rfind(b"%%EOF") <= content.rfind(b"endobj"):
        raise InputError("cut short: the end of the PDF is missing")
    with _LOCK:
        pages, scanned = _pages(content)
    if not any(pages):
        raise InputError(
            "a scan, with no text: run text recognition (OCR) on it first" if scanned else "it has no text"
        )
    document, page_starts = join_lines(in_reading_order(pages))
    not_read = [f"{scanned:,} scanned page{'s' * (scanned > 1)} with no text"] if scanned else []
    yield Item(source.name, document, locate_by="page", page_starts=page_starts, not_read=not_read)


def _pages(content: bytes) -> tuple[list[list[Line]], int]:
    """Each page's lines, and how many pages have only pictures."""
    try:
        pdf = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise InputError("encrypted with a password" if is_locked else "damaged: the PDF cannot be opened") from error
    with closing(pdf):
        if len(pdf) > limits.MAX_PDF_PAGES:
            raise InputError(f"too large: the limit is {limits.MAX_PDF_PAGES:,} pages")
        pages, scanned, characters = [], 0, 0
        for number, page in enumerate(pdf):
            with closing(page), closing(page.get_textpage()) as glyphs:
                characters += glyphs.count_chars()
                if characters > limits.MAX_DOCUMENT_CHARACTERS:
                    raise InputError(f"too large: the limit is {limits.MAX_DOCUMENT_CHARACTERS:,} characters")
                pages.append(list(_TextLayer(glyphs, number).lines()))
                scanned += not pages[-1] and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        return pages, scanned


class _TextLayer:
    """One page's text. Places in it count UTF-16 units, as PDFium does."""

    def __init__(self, glyphs: pdfium.PdfTextPage, page: int) -> None:
        self._glyphs, self._page = glyphs.raw, page
        count = glyphs.count_chars()
        units = (ctypes.c_ushort * (2 * count + 1))()
        written = raw.FPDFText_GetText(self._glyphs, 0, count, units)
        self._text = "".join(map(chr, units[: max(written - 1, 0)]))

    def lines(self) -> Iterator[Line]:
        for found in _LINE.finditer(self._text):
            line = self._line(*found.span())
            # PDFium can run two lines together, or a row of two columns. Each then has a rectangle of its own.
            if raw.FPDFText_CountRects(self._glyphs, self._index(found.start()), len(found[0])) == 1:
                yield line
                continue
            words = list(_WORD.finditer(self._text, *found.span()))
            gaps = [(a.end(), b.start()) for a, b in pairwise(words) if self._are_apart(a, b, line.size)]
            edges = [found.start(), *(edge for gap in gaps for edge in gap), found.end()]
            yield from map(self._line, edges[::2], edges[1::2]) if gaps else [line]

    def _line(self, start: int, end: int) -> Line:
        text = self._text[start:end]
        # A footnote's mark or a word of code has another size and baseline, so three letters vote.
        samples = [self._letter_near(start + len(text) * part // 4) for part in (1, 2, 3)]
        size = statistics.median(map(self._size, samples))
        baseline = statistics.median(self._origin(sample)[1] for sample in samples)
        left, right = self._origin(start)[0], self._origin(end - 1)[0] + size / 2
        first_word_end = self._origin(start + len(text.split(maxsplit=1)[0]) - 1)[0] + size / 2
        # Small digits after a word are a footnote's mark.
        text = _DIGITS_AFTER_WORD.sub(lambda n: n[0] if self._size(start + n.start()) > size * 0.8 else "", text)
        text = whole_characters(text.replace("\ufffe", "-"))
        return Line(text, self._page, left, right, baseline, round(size, 1), first_word_end - left)

    def _letter_near(self, place: int) -> int:
        """The spaces that PDFium adds have no size or direction."""
        return place - 1 if self._text[place].isspace() else place

    def _index(self, place: int) -> int:
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._glyphs, place))

    def _matrix(self, index: int) -> raw.FS_MATRIX:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._glyphs, index, matrix)
        return matrix

    def _size(self, place: int) -> float:
        index = self._index(place)
        matrix = self._matrix(index)
        return abs(float(raw.FPDFText_GetFontSize(self._glyphs, index))) * math.hypot(matrix.a, matrix.b) or 1

    def _origin(self, place: int) -> tuple[float, float]:
        """Along the direction of writing, and down across it, so that sideways pages read like others."""
        index, x, y = self._index(place), ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._glyphs, index, x, y)
        matrix = self._matrix(index)
        turned = complex(x.value, y.value) * complex(matrix.a, -matrix.b) / (math.hypot(matrix.a, matrix.b) or 1)
        return turned.real, -turned.imag

    def _are_apart(self, word: re.Match[str], following: re.Match[str], size: float) -> bool:
        before, after = raw.FS_RECTF(), raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._glyphs, self._index(word.end() - 1), before)
        raw.FPDFText_GetLooseCharBox(self._glyphs, self._index(following.start()), after)
        return bool(after.left - before.right > _GUTTER_EMS * size or abs(after.bottom - before.bottom) > size * 0.7)
