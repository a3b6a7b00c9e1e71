"""A file's bytes and text, and the refusal of what cannot hold references."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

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

# Left to choose among every code page, the library takes most Western European files for Central European ones.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "gb18030"]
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


def decode(data: bytes) -> str:
    """The text, with every line ending in a line feed."""
    # The matches come best first, but bytes are never valid UTF-8 by chance, however odd the text looks.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or match.chaos > 1:
        raise Unreadable(f"The file is not text, or it is damaged. {EXPORT}")
    # Files joined end to end have byte-order marks in the middle.
    text = str(match).replace("\ufeff", "").replace("\0", "")
    if not text or text.isspace():
        raise Unreadable("The file is empty. Export the references again.")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def lines_of(text: str) -> Iterator[str]:
    """A megabyte at a time, so that a large file is not held twice."""
    start = 0
    while (end := text.find("\n", start + 2**20)) >= 0:
        yield from text[start:end].split("\n")
        start = end + 1
    yield from text[start:].split("\n")
