"""Rows from an Excel workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import IO

from .content import EXPORT, MAX_CELLS, MAX_COLUMNS, MAX_RECORDS, SPLIT, TOO_MANY, TOO_MANY_CELLS, UNPACK
from .delimited import HEADER_WITHIN, Row, find_header
from .errors import Unreadable
from .reference import Problem

MAX_BYTES = 500 * 2**20  # Unpacked. Less than for other files, as a workbook is held in memory whole.
SIGNATURE = b"PK\x03\x04"
# The sheet that holds the rest of each cell that was too long for Excel, in our own export.
CONTINUED = "Continued"
_LAST_ROW = 2**20
# Real workbooks unpack to about ten times their size. One that is only small can do no harm.
_MOST_GROWTH, _SMALL = 100, 2**17
_BOMB = f"The workbook unpacks to over {_MOST_GROWTH} times its size. Save it as CSV."
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_CONTINUES = re.compile(rf"… \[see {CONTINUED}, ([0-9]+)\]$")
_ESCAPED = re.compile(r"_x(000[1-9A-F]|001[0-9A-F]|005F|FFF[EF])_")


def continued(number: int) -> str:
    return f"… [see {CONTINUED}, {number}]"


def split(data: bytes, wanted: Collection[str]) -> tuple[list[str], list[Row | Problem]]:
    """The header and rows of the sheet that looks most like the table, and a Problem for any other that does."""
    try:
        _check_archive(data)
        with warnings.catch_warnings(action="ignore"):
            return _split(data, wanted)
    except Unreadable:
        raise
    except Exception as error:  # zipfile, zlib, the XML parser and openpyxl each fail in their own ways.
        raise Unreadable("The file is a damaged workbook or zip archive. Download or save it again.") from error


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        if "word/document.xml" in names:
            raise Unreadable(f"The file is a Word document. {EXPORT}")
        if "xl/workbook.bin" in names:
            raise Unreadable("The file is a binary workbook (.xlsb). Save it as .xlsx or CSV.")
        if not any(name.startswith("xl/") for name in names):
            raise Unreadable(f"The file is a zip archive. {UNPACK}")
        # zipfile reads no more of a member than the size stated here.
        if (unpacked := sum(member.file_size for member in archive.infolist())) > MAX_BYTES:
            raise Unreadable(f"The workbook unpacks to more than the limit of {MAX_BYTES // 2**20} MB. {SPLIT}")
        for name in filter(_SHEET.fullmatch, names):
            with archive.open(name) as sheet:
                if _filled_rows(sheet) > MAX_RECORDS + HEADER_WITHIN:
                    raise Unreadable(TOO_MANY)
        if unpacked > _room(data):
            raise Unreadable(_BOMB)


def _room(data: bytes) -> int:
    return _MOST_GROWTH * max(len(data), _SMALL)


def _filled_rows(sheet: IO[bytes]) -> int:
    """About how many, and never too many, in a small part of the time that parsing them takes."""
    pieces = iter(lambda: sheet.read(2**22), b"")
    return sum(b"</v>" in row or b"</is>" in row for piece in pieces for row in piece.split(b"</row>")[:-1])


def _split(data: bytes, wanted: Collection[str]) -> tuple[list[str], list[Row | Problem]]:
    # With defusedxml installed, openpyxl refuses XML entities.
    from openpyxl import load_workbook

    room = _room(data)

    def within_room(rows: Iterable[Row]) -> Iterator[Row]:
        """A text is stored once, however many cells show it."""
        nonlocal room
        for row in rows:
            if (room := room - sum(map(len, row[1]))) < 0:
                raise Unreadable(_BOMB)
            yield row

    sheets = []
    rests: dict[str, list[str]] = {}
    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False).worksheets:
        # The size that a sheet states is often wrong.
        sheet.reset_dimensions()
        rows = within_room(_rows(sheet.iter_rows(values_only=True)))
        top = list(islice(rows, HEADER_WITHIN))
        if sheet.title == CONTINUED and all(cells[-1].startswith("…") for _, cells in top):
            for _, cells in [*top, *rows]:
                rests.setdefault(cells[0], []).append(cells[-1][1:-1])
        elif sheet.sheet_state == "visible" and top:
            at, mark = find_header([cells for _, cells in top], wanted)
            sheets.append((mark, sheet.title, top[at:], rows))
    if not sheets:
        raise Unreadable("The workbook is empty. Export it again.")
    mark, name, top, rest = max(sheets, key=lambda sheet: sheet[0])
    header, body = top[0][1], [*top[1:], *rest]
    for _, cells in body if rests else ():
        # Each rest is used once, so that a small file cannot grow without bounds.
        cells[:] = [_CONTINUES.sub(lambda end: "".join(rests.pop(end[1], [end[0]])), cell) for cell in cells]
    width = min(max(len(cells) for _, cells in [top[0], *body]), MAX_COLUMNS)
    if width * len(body) > MAX_CELLS:
        raise Unreadable(TOO_MANY_CELLS)
    cause = f'This sheet has a table too, but only "{name}" is read. Save each sheet as a file of its own.'
    others = [Problem(f'sheet "{other}"', cause) for its, other, *_ in sheets if other != name and any(its[:2])]
    return _padded(header, width), [*others, *((number, _padded(cells, width)) for number, cells in body)]


def _rows(rows: Iterable[tuple[object, ...]]) -> Iterator[Row]:
    filled = seen = 0
    for number, row in enumerate(rows, 1):
        seen += len(row)
        if seen > MAX_CELLS or number > _LAST_ROW:
            raise Unreadable(TOO_MANY_CELLS)
        cells = ["" if value is None else _text(value) for value in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            filled += 1
            if filled > MAX_RECORDS + HEADER_WITHIN:
                raise Unreadable(TOO_MANY)
            yield number, cells


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    text = _ESCAPED.sub(lambda code: chr(int(code[1], 16)), str(value))
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))
