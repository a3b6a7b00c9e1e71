"""A PDF's text as pieces of lines, in the order in which the file draws them. That is nearly always reading order."""

import ctypes
import math
import re
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from screening.documents.typography import raised, tidy

# In ems. A wider gap parts two cells. Justified text stretches its spaces, so a real space allows more.
GAP = 0.7
GAP_AT_A_SPACE = 1.3
BOLD = re.compile(rb"bold|black|demi|[.-]B\b|CMBX", re.I)


@dataclass(slots=True)
class Piece:
    """Text with no wide gap in it. `top` and `bottom` are the first and last baselines, and grow down the page."""

    text: str
    page: int
    left: float
    right: float
    top: float
    bottom: float
    size: float
    bold: bool = False


def pieces_of(text: pypdfium2.PdfTextPage, page: int) -> list[Piece]:
    pieces: list[Piece] = []
    space, gap = "", GAP
    for index in range(text.count_chars()):
        letter = chr(min(pdfium.FPDFText_GetUnicode(text.raw, index), 0x10FFFF))
        if letter.isspace():
            # PDFium reports a line break at a superscript too.
            space = space if letter in "\r\n" else " "
            gap = gap if pdfium.FPDFText_IsGenerated(text.raw, index) else GAP_AT_A_SPACE
            continue
        # It also has a code of its own for a hyphen at the end of a line.
        glyph = _glyph(text, index, "-" if letter in "\x02\ufffe" else letter, page)
        if not math.isfinite(glyph.left + glyph.right + glyph.top + glyph.size):  # Scaled far off any page.
            continue
        last = pieces[-1] if pieces else None
        if last and _follows(last, glyph, gap):
            _extend(last, glyph, space)
            last.bold = last.bold and (not space or _is_bold(text, index))
        else:
            glyph.bold = _is_bold(text, index)
            pieces.append(glyph)
        space, gap = "", GAP
    for piece in pieces:
        piece.text = tidy(piece.text)
    lines = groupby((piece for piece in pieces if piece.text), lambda piece: round(piece.top))
    return [piece for _, line in lines for piece in _unstretched(list(line))]


def _unstretched(line: list[Piece]) -> list[Piece]:
    """In a narrow column, a justified line may have spaces as wide as those between cells, but they are all alike."""
    gaps = [second.left - first.right for first, second in pairwise(line)]
    worded = sum(piece.text[0].islower() for piece in line) > len(line) / 2
    if not (len(gaps) > 1 and worded and 0 < min(gaps) > max(gaps) - 0.2 * line[0].size):
        return line
    return [replace(line[0], text=" ".join(piece.text for piece in line), right=line[-1].right)]


def _follows(piece: Piece, glyph: Piece, gap: float) -> bool:
    em = max(piece.size, glyph.size)
    return abs(glyph.top - piece.top) < 0.6 * em and -em < glyph.left - piece.right < gap * em


def _extend(piece: Piece, glyph: Piece, space: str) -> None:
    lifted = glyph.size < 0.9 * piece.size and piece.top - glyph.top > 0.2 * piece.size
    apart = glyph.left - piece.right > 0.15 * piece.size
    piece.text += (space or " " * apart) + (raised(glyph.text) if lifted else glyph.text)
    piece.right = max(piece.right, glyph.right)
    if glyph.size > piece.size and len(piece.text) < 5:
        piece.size, piece.top, piece.bottom = glyph.size, glyph.top, glyph.top


def _glyph(text: pypdfium2.PdfTextPage, index: int, letter: str, page: int) -> Piece:
    """Turned upright, as a wide table is often printed on its side."""
    box, matrix, x, y = pdfium.FS_RECTF(), pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetLooseCharBox(text.raw, index, box)
    pdfium.FPDFText_GetMatrix(text.raw, index, matrix)
    pdfium.FPDFText_GetCharOrigin(text.raw, index, x, y)
    size = abs(pdfium.FPDFText_GetFontSize(text.raw, index)) * math.hypot(matrix.c, matrix.d)
    if abs(matrix.a) >= abs(matrix.b):
        left, right, baseline = (box.left, box.right, -y.value) if matrix.a > 0 else (-box.right, -box.left, y.value)
    else:
        left, right, baseline = (box.bottom, box.top, x.value) if matrix.b > 0 else (-box.top, -box.bottom, -x.value)
    return Piece(letter, page, left, right, baseline, baseline, size)


def _is_bold(text: pypdfium2.PdfTextPage, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(text.raw, index, name, len(name), None)
    return bool(BOLD.search(name.value))
