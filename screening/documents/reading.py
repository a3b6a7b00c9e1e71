"""Reading a full text, whatever its name says it is."""

import re

from screening.documents.document import Document
from screening.documents.jats import read_jats
from screening.documents.limits import MAX_BYTES, MAX_CELLS, MAX_CHARACTERS, refuse_over
from screening.documents.pasted import read_pasted
from screening.documents.pdf_process import read_apart
from screening.references.content import IMAGE, decode
from screening.references.errors import Unreadable

__all__ = ["MAX_BYTES", "Unreadable", "is_pdf", "read", "read_text"]

CHOOSE = "Choose the article as a PDF or JATS XML, or paste its text."
OTHER_KINDS = (
    (IMAGE, "an image"),
    (rb"PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf|\x1f\x8b", "an Office document or an archive"),
    # What a publisher sends in place of the PDF to someone who is not signed in.
    (rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head)\b", "a web page"),
)
MARKUP = re.compile(r"\s*<[?!a-zA-Z]")


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024] and not data.startswith(b"PK")


def read(data: bytes) -> Document:
    """A PDF, JATS XML or plain text. Raises Unreadable. A scanned PDF is no error: it has `scanned` and no blocks."""
    if len(data) > MAX_BYTES:
        raise Unreadable(f"The file is larger than the limit of {MAX_BYTES // 2**20} MB. Use the article alone.")
    if is_pdf(data):
        return _within_limits(read_apart(data))
    for signature, kind in OTHER_KINDS:
        if re.match(signature, data[:1024], re.DOTALL):
            raise Unreadable(f"The file is {kind}. {CHOOSE}")
    try:
        text = decode(data)
    except Unreadable:
        raise Unreadable(f"The file is {'not text' if data.strip() else 'empty'}. {CHOOSE}") from None
    return read_text(text)


def read_text(text: str) -> Document:
    """Pasted text or XML, or an abstract. Raises Unreadable."""
    if MARKUP.match(text):
        document = read_jats(text)
    else:
        refuse_over(MAX_CHARACTERS, len(text), "characters")
        document = read_pasted(text)
    if not document.blocks:
        raise Unreadable(f"It holds no text of an article. {CHOOSE}")
    return _within_limits(document)


def _within_limits(document: Document) -> Document:
    refuse_over(MAX_CELLS, sum(len(block.cells) for block in document.blocks), "table cells")
    refuse_over(MAX_CHARACTERS, sum(len(text) for _, _, text in document.texts()), "characters")
    return document
