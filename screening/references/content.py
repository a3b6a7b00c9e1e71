"""A file's bytes and text, and the refusal of what cannot hold references."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import chardet

from .errors import Unreadable

MAX_BYTES = 500 * 2**20
MAX_RECORDS = 500_000
MAX_CELLS = 100_000_000

EXPORT = "Export the references from your database or reference manager as RIS or CSV."
SPLIT = "Export the search in several smaller files."
TOO_MANY = f"The file holds more than the limit of {MAX_RECORDS:,} records. {SPLIT}"
TOO_MANY_CELLS = f"The table has more than the limit of {MAX_CELLS:,} cells. Delete its unused rows and columns."
CUT_SHORT = "The record has no end, so the file may have been cut short here. Check it against your search."
UNPACK = "Unpack it and choose the files inside."

_OTHER_KINDS = (
    (rb"\s*%PDF-", "a PDF", EXPORT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei|avif)", "an image", EXPORT),
    (rb"\{\\rtf", "a Word (RTF) document", EXPORT),
    (rb"\xd0\xcf\x11\xe0", "an old or password-protected Office file", "Save it as CSV, or as .xlsx with no password."),
    (rb"PK\x03\x04.*opendocument\.spreadsheet", "an OpenDocument spreadsheet", "Save it as .xlsx or CSV."),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ", "a compressed archive", UNPACK),
    (rb"SQLite format 3", "a database, such as an EndNote or Zotero library", EXPORT),
    (rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|body|table)\b", "a web page", EXPORT),
)


def load(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise Unreadable(f"The file is larger than the limit of {MAX_BYTES // 2**20} MB. {SPLIT}")
    data = path.read_bytes()
    for signature, kind, fix in _OTHER_KINDS:
        if re.match(signature, data[:1024], re.DOTALL):
            raise Unreadable(f"The file is {kind}. {fix}")
    return data


def pieces(data: bytes) -> Iterator[str]:
    """The text, about a megabyte of whole lines at a time, each ending in a line feed whatever the file has."""
    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise Unreadable(f"The file is not text, or it is damaged. {EXPORT}")
    empty = True
    with io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace") as text:
        while piece := text.read(2**20) + text.readline():
            # Files joined end to end have byte-order marks in the middle.
            piece = piece.replace("\ufeff", "").replace("\0", "")
            empty = empty and not piece.strip()
            if not empty:
                yield piece
    if empty:
        raise Unreadable("The file is empty. Export the references again.")


def decode(data: bytes) -> str:
    return "".join(pieces(data))


def lines_of(text: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(piece.removesuffix("\n").split("\n") for piece in text)
