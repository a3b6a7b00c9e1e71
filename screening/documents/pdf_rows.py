"""Pieces of lines joined into paragraphs and cells, and those into rows."""

import re
from dataclasses import replace

from screening.documents.limits import MAX_COLUMNS
from screening.documents.pdf_lines import Piece
from screening.documents.typography import CAPTION, MAIN_HEADING, TABLE_CAPTION

Row = list[Piece]

# In ems, from one baseline to the next. Manuscripts are double-spaced.
LEADING = 1.55
WIDEST_LEADING = 2.5
PROSE_WORDS = 9
LONGEST_CELL = 250
FIRST_CELL_LINES = 8


def rows_of(pieces: list[Piece]) -> list[Row]:
    """A paragraph is a row of one."""
    rows: list[Row] = []
    for index, piece in enumerate(pieces):
        last = rows[-1][-1] if rows else None
        if last and _wraps(
            last, pieces[index - 1], piece, len(rows[-1]) > 1, pieces[index + 1 : index + FIRST_CELL_LINES]
        ):
            _append(last, piece)
        elif last and _is_beside(rows[-1][-MAX_COLUMNS:], piece):
            rows[-1].append(replace(piece))
        else:
            rows.append([replace(piece)])
    return rows


def is_prose(piece: Piece) -> bool:
    return len(re.findall(r"[^\W\d]{2,}", piece.text)) >= PROSE_WORDS


def _is_beside(row: Row, piece: Piece) -> bool:
    last = row[-1]
    if piece.page != last.page or piece.left < last.right - 1 or (is_prose(last) and is_prose(piece)):
        return False
    if len(row) == 1 and (len(last.text) > LONGEST_CELL or (is_prose(last) and last.text[-1] == ".")):
        return False
    # Headings over an empty corner start to the right of a short caption.
    if TABLE_CAPTION.match(row[0].text) and piece.top > last.bottom + 0.6 * piece.size:
        return False
    top, bottom = min(each.top for each in row), max(each.bottom for each in row)
    # A cell that spans rows is centred on them, and one with more lines starts higher.
    return top - 6 * piece.size < piece.top < bottom + 2.5 * piece.size


def _wraps(whole: Piece, line: Piece, piece: Piece, inner: bool, ahead: list[Piece]) -> bool:
    """Whether a piece carries on the paragraph or cell that ends with `line`."""
    drop = (piece.top - line.top) / max(line.size, 1)
    under = piece.page == line.page and piece.left < line.right and line.left < piece.right and drop > 0.6
    alike = abs(piece.size - line.size) < 0.1 * line.size and (inner or piece.bold == line.bold)
    if not (under and alike) or CAPTION.match(piece.text):
        return False
    if inner:
        return drop < WIDEST_LEADING and piece.left > whole.left - 4 * piece.size
    if neighbour := _neighbour(piece, ahead):
        # In a table: the first cell's second line, or a new row under a subheading.
        hangs = piece.text[0].islower() or piece.text[0] == "(" or line.text[-1] in ",-/"
        return drop < LEADING and (neighbour.top < piece.top - 0.3 * piece.size or hangs)
    ended = line.text[-1] in ".:" and (
        piece.left > line.left + 0.8 * piece.size or line.right < piece.right - 4 * piece.size
    )
    widest = WIDEST_LEADING if is_prose(line) and line.text[-1] != "." and is_prose(piece) else LEADING
    return drop < widest and not ended and not MAIN_HEADING.fullmatch(whole.text)


def _neighbour(piece: Piece, ahead: list[Piece]) -> Piece | None:
    """The next cell, if it starts no lower than this line."""
    right = next((each for each in ahead if each.left > piece.right), None)
    near = right and right.page == piece.page and -6 * piece.size < right.top - piece.top < 0.6 * piece.size
    return right if near else None


def _append(whole: Piece, piece: Piece) -> None:
    if re.search(r"[a-z]{2}-$", whole.text[-3:]) and piece.text[0].islower():
        whole.text = whole.text[:-1] + piece.text
    else:
        whole.text += piece.text if re.search(r"\S[-–/]$", whole.text[-2:]) else f" {piece.text}"
    whole.left, whole.right, whole.bottom = min(whole.left, piece.left), max(whole.right, piece.right), piece.bottom
