"""A PDF as headings, paragraphs and tables."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from statistics import median

import pypdfium2  # type: ignore[import-untyped]

from screening.documents.document import Block, Document
from screening.documents.limits import MAX_CHARACTERS, MAX_PAGES, refuse_over
from screening.documents.outline import outlined
from screening.documents.pdf_lines import Piece, pieces_of
from screening.documents.pdf_rows import Row, is_prose, rows_of
from screening.documents.pdf_tables import cells_of
from screening.documents.typography import CAPTION, MAIN_HEADING, TABLE_CAPTION
from screening.references.cleaning import doi_in
from screening.references.errors import Unreadable

# A scan often has a library's stamp in real text.
FEWEST_LETTERS_A_PAGE = 200
LONGEST_HEADING = 100
MOST_SUBHEADINGS = 3


def read_pdf(data: bytes) -> Document:
    """For `pdf_process` to call: PDFium crashes when two threads use it."""
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            pages, pictured = _pages(pdf)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise Unreadable("The PDF has a password. Save a copy without one.") from None
        raise Unreadable("The PDF is damaged or incomplete. Download it again.") from None
    doi = doi_in(" ".join(piece.text for page in pages[:1] for piece in page))
    pieces = _without_running_heads(pages)
    if pictured > len(pages) / 2 or not pieces:
        return Document((), doi=doi, scanned=True)
    rows = rows_of(pieces)
    body = median(piece.size for piece in pieces for _ in piece.text[::10])
    return Document(outlined(_blocks(rows, body)), _title(rows), doi)


def _pages(pdf: pypdfium2.PdfDocument) -> tuple[list[list[Piece]], int]:
    """Also how many are only a picture."""
    refuse_over(MAX_PAGES, len(pdf), "pages")
    pages, pictured, characters = [], 0, 0
    for number, page in enumerate(pdf, 1):
        with closing(page), closing(page.get_textpage()) as text:
            refuse_over(MAX_CHARACTERS, characters := characters + text.count_chars(), "characters")
            pages.append(pieces_of(text, number))
            if text.count_chars() < FEWEST_LETTERS_A_PAGE:
                pictured += any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    return pages, pictured


def _without_running_heads(pages: list[list[Piece]]) -> list[Piece]:
    """They stand at the same height at the top or foot of many pages, and differ only in their numbers."""

    def key(piece: Piece) -> tuple[str, int]:
        return re.sub(r"\d+", "0", piece.text), round(piece.top)

    seen: Counter[tuple[str, int]] = Counter()
    for page in filter(None, pages):
        edges = min(piece.top for piece in page), max(piece.top for piece in page)
        seen.update({key(piece) for piece in page if any(abs(piece.top - edge) < 2 for edge in edges)})
    return [piece for page in pages for piece in page if seen[key(piece)] < max(2, len(pages) * 0.4)]


def _title(rows: list[Row]) -> str:
    """The largest words on the first page, leaving out a journal's name, which is short."""
    first = [
        piece for row in rows for piece in row if piece.page == rows[0][0].page and 3 < len(piece.text.split()) < 60
    ]
    return max(first, key=lambda piece: round(piece.size)).text if first else ""


def _blocks(rows: list[Row], body: float) -> Iterator[Block]:
    start = 0
    while start < len(rows):
        first, end = rows[start][0], _table_end(rows, start)
        if end:
            noted = end < len(rows) and _is_footnote(rows[end], rows[end - 1], body)
            cells = tuple(cells_of(rows[start:end]))
            yield Block("table", "", page=first.page, cells=cells, footnote=rows[end][0].text if noted else "")
            start = end + noted
        else:
            text = " ".join(piece.text for piece in rows[start])
            stands_out = len(text) < LONGEST_HEADING and (first.bold or first.size > 1.15 * body) and text[-1] != "."
            yield Block("heading" if stands_out or MAIN_HEADING.fullmatch(text) else "paragraph", text, page=first.page)
            start += 1


def _table_end(rows: list[Row], start: int) -> int:
    """0 if no table starts there. One is a run of rows of several cells, with subheadings between them."""
    captioned = start and any(TABLE_CAPTION.match(row[0].text) for row in rows[max(start - 2, 0) : start])
    first = rows[start][0]
    spanning = captioned and first.left > rows[start - 1][0].left + 4 * first.size
    if len(rows[start]) == 1 and not spanning:
        return 0
    end, full = start, 0
    for index in range(start, len(rows)):
        piece = rows[index][0]
        if CAPTION.match(piece.text) or index - end > MOST_SUBHEADINGS:
            break
        if len(rows[index]) > 1:
            end, full = index + 1, full + 1
        elif (is_prose(piece) and piece.text[-1] == ".") or piece.size > 1.1 * first.size:
            break
    return end if full >= (2 if captioned else 3) else 0


def _is_footnote(row: Row, above: Row, body: float) -> bool:
    piece = row[0]
    near = piece.page == above[0].page and 0 < piece.top - max(each.bottom for each in above) < 4 * piece.size
    small = piece.size < 1.02 * min(body, above[0].size)
    return len(row) == 1 and near and small and not (piece.bold or CAPTION.match(piece.text))
