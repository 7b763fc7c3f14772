"""Zip archives, and the formats that are built on them. Nothing is unpacked to the disk."""

import zipfile
from collections.abc import Iterator
from functools import partial
from typing import IO, TYPE_CHECKING

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.folders import is_clutter, is_excluded, natural_order
from ghostlight.readers.item import Item, ReadOptions
from ghostlight.readers.source import Allowance, Entry, Source

if TYPE_CHECKING:
    from lxml.etree import _Element

_ENCRYPTED_FLAG = 1


class Archive:
    def __init__(self, source: Source) -> None:
        """A bomb is refused by the sizes that it declares, and zipfile unpacks no more than those."""
        source.refuse_over(limits.MAX_ARCHIVE_BYTES)
        stream = source.as_seekable(limits.MAX_RICH_FILE_BYTES)
        try:
            self._zip = zipfile.ZipFile(stream)
        except zipfile.BadZipFile as error:
            raise InputError("cut short or damaged: its table of contents is missing") from error
        self.files = [file for file in self._zip.infolist() if not file.is_dir()]
        if len(self.files) > limits.MAX_ARCHIVE_FILES:
            raise InputError(f"too large: the limit is {limits.MAX_ARCHIVE_FILES:,} files in an archive")
        earned = max(stream.seek(0, 2) * limits.MAX_UNPACKING_RATIO, limits.UNPACKING_FLOOR_BYTES)
        allowance = source.allowance = source.allowance or Allowance(min(earned, limits.MAX_ARCHIVE_BYTES))
        unpacked = sum(file.file_size for file in self.files)
        if unpacked > allowance.left:
            size, most = unpacked // limits.MEGABYTE, allowance.left // limits.MEGABYTE
            raise InputError(f"too large: it unpacks to {size:,} MB, and the limit for this file is {most:,} MB")
        allowance.left -= unpacked

    def __contains__(self, name: str) -> bool:
        return name in self._zip.NameToInfo

    def open(self, file: zipfile.ZipInfo) -> IO[bytes]:
        if file.flag_bits & _ENCRYPTED_FLAG:
            raise InputError("encrypted with a password")
        # zipfile cannot bound what one read of bzip2 or LZMA unpacks to.
        if file.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("packed with another method than Deflate: unpack the archive first")
        return self._zip.open(file)

    def part(self, name: str) -> bytes:
        """One part of a document."""
        if name not in self:
            raise InputError(f"damaged, or of another format: it has no {name}")
        file = self._zip.getinfo(name)
        if file.file_size > limits.MAX_FILE_BYTES:
            raise InputError(f"too large: the limit is {limits.MAX_FILE_BYTES // limits.MEGABYTE} MB for its {name}")
        with self.open(file) as stream:
            return stream.read(file.file_size)

    def xml(self, name: str) -> "_Element":
        from lxml import etree

        markup = self.part(name)
        if markup.count(b"<") > limits.MAX_XML_TAGS:
            raise InputError(f"too large: the limit is {limits.MAX_XML_TAGS:,} tags in its {name}")
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(markup, parser)


def read_zip(source: Source, options: ReadOptions) -> Iterator[Entry | Item]:
    archive = Archive(source)
    files = [file for file in archive.files if not is_clutter(file.filename)]
    files = [file for file in files if not is_excluded(file.filename, options.exclude)]
    for file in sorted(files, key=lambda file: natural_order(file.filename)):
        yield Entry(f"{source.name}/{file.filename}", partial(archive.open, file), file.file_size)
    if not files:
        yield Item(source.name, problem="an archive with nothing to check")
