"""A file's bytes and text, and the refusal of what cannot hold references."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import chardet

from .errors import Unreadable

MAX_BYTES = 1000 * 2**20  # Room for the most records, with their abstracts.
MAX_RECORDS = 500_000
MAX_CELLS = 100_000_000
MAX_COLUMNS = 2_000
LONGEST_NAME = 300  # Of a column or a field. It is stored with every record that has a value for it.
_PIECE = _SAMPLE = 2**20

EXPORT = "Export the references from your database or reference manager as RIS or CSV."
SPLIT = "Export the search in several smaller files."
TOO_MANY = f"The file holds more than the limit of {MAX_RECORDS:,} records. {SPLIT}"
TOO_MANY_CELLS = f"The table has more than the limit of {MAX_CELLS:,} cells. Delete its unused rows and columns."
CUT_SHORT = "The record has no end, so the file may have been cut short here. Check it against your search."
UNPACK = "Unpack it and choose the files inside."

IMAGE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei|avif)"
_PUBMED_FORMAT = 'Save the search again, and choose the format "PubMed".'
_OTHER_KINDS = (
    (rb"\s*%PDF-", "a PDF", EXPORT),
    (IMAGE, "an image", EXPORT),
    (rb"\{\\rtf", "a Word (RTF) document", EXPORT),
    (rb"\xd0\xcf\x11\xe0", "an old or password-protected Office file", "Save it as CSV, or as .xlsx with no password."),
    (rb"PK\x03\x04.*opendocument\.spreadsheet", "an OpenDocument spreadsheet", "Save it as .xlsx or CSV."),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ", "a compressed archive", UNPACK),
    (rb'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:', "JSON", EXPORT),
    (rb"\s*1[.:] [^\t]*(?:\nAuthor information:|\sPMID: \d)", "PubMed's text for reading", _PUBMED_FORMAT),
    (rb"SQLite format 3", "a database, such as an EndNote or Zotero library", EXPORT),
    (rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|body|table)\b", "a web page", EXPORT),
)


def check(path: Path) -> bytes:
    """The file's first bytes, unless its size or kind rules it out."""
    if path.stat().st_size > MAX_BYTES:
        raise Unreadable(f"The file is larger than the limit of {MAX_BYTES // 2**20} MB. {SPLIT}")
    with path.open("rb") as file:
        top = file.read(1024)
    for signature, kind, fix in _OTHER_KINDS:
        if re.match(signature, top, re.DOTALL):
            raise Unreadable(f"The file is {kind}. {fix}")
    return top


def load(path: Path) -> bytes:
    check(path)
    return path.read_bytes()


def decode(data: bytes) -> str:
    return "".join(_pieces(io.BytesIO(data)))


def pieces(path: Path) -> Iterator[str]:
    """The text, a megabyte at a time, with line feeds whatever the file has. A piece may end anywhere."""
    with path.open("rb") as file:
        yield from _pieces(file)


def lines_of(text: Iterable[str]) -> Iterator[str]:
    unended: list[str] = []
    for piece in text:
        *lines, rest = piece.split("\n")
        if lines:
            lines[0], unended = "".join([*unended, lines[0]]), []
            yield from lines
        unended.append(rest)
    if last := "".join(unended):
        yield last


def occurrences(path: Path, mark: bytes) -> int:
    """About how many, and never too many."""
    with path.open("rb") as file:
        return sum(block.count(mark) for block in iter(lambda: file.read(_PIECE), b""))


def _pieces(file: BinaryIO) -> Iterator[str]:
    encoding, empty = _encoding(file), True
    file.seek(0)
    with io.TextIOWrapper(file, encoding, errors="replace") as text:
        while piece := text.read(_PIECE):
            # Files joined end to end have byte-order marks in the middle.
            piece = piece.replace("\ufeff", "").replace("\0", "")
            empty = empty and not piece.strip()
            if not empty:
                yield piece
    if empty:
        raise Unreadable("The file is empty. Export it again.")


def _encoding(file: BinaryIO) -> str:
    # The first accent can come anywhere, and plain ASCII tells nothing.
    blocks = iter(lambda: file.read(_SAMPLE // 16), b"")
    sample = next(blocks, b"") + b"".join(islice((block for block in blocks if not block.isascii()), 16))
    # Databases cut fields in the middle of a character, which must not turn all other accents into nonsense.
    letters = sample.decode(errors="replace")
    if len(letters) - len(letters.encode("ascii", "ignore")) > 2.5 * letters.count("\ufffd"):
        return "utf-8"
    era = chardet.EncodingEra.MODERN_WEB
    if encoding := chardet.detect(sample, encoding_era=era, max_bytes=_SAMPLE, prefer_superset=True)["encoding"]:
        return encoding
    raise Unreadable(f"The file is not text, or it is damaged. {EXPORT}")
