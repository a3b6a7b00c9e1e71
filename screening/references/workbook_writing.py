"""Rows into an Excel workbook, a row at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .formulas import guarded
from .workbooks import CONTINUED, continued

# Excel's limit is 32,767 units, and a character can take two.
LONGEST_CELL = 32_767
_PIECE = 16_000
# These should sort as numbers. Elsewhere "1.10" and "007" stay as they were typed.
_NUMERIC_COLUMNS = ("year", "probability")
_NUMBER = re.compile(r"[0-9]{1,4}(?:\.[0-9]{1,15})?")


def workbook(header: Sequence[str], rows: Iterable[Sequence[str]], widths: Sequence[int]) -> Iterator[bytes]:
    """The workbook is built on disk, so its first bytes come after its last row."""
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

    with TemporaryDirectory() as folder:
        path = Path(folder, "records.xlsx")
        with Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as book:
            sheet = _Sheet(book, header, widths)
            sheet.add(header, book.add_format({"bold": True}))
            for row in rows:
                sheet.add(row)
            sheet.records.autofilter(0, 0, sheet.rows - 1, len(header) - 1)
        with path.open("rb") as file:
            while piece := file.read(2**16):
                yield piece


class _Sheet:
    def __init__(self, book: Any, header: Sequence[str], widths: Sequence[int]) -> None:
        self.book, self.records = book, book.add_worksheet("Records")
        self.rows = self.further_rows = 0
        self.numeric = [name in _NUMERIC_COLUMNS for name in header]
        self.records.freeze_panes(1, 0)
        for at, width in enumerate(widths):
            self.records.set_column(at, at, width)

    def add(self, cells: Sequence[str], style: object = None) -> None:
        for at, cell in enumerate(cells):
            if not cell:
                continue
            if self.numeric[at] and _NUMBER.fullmatch(cell):
                _checked(self.records.write_number(self.rows, at, float(cell)))
            else:
                # A string is never run, so the guard is only for text that reading would take for guarded.
                write_text(self.records, self.rows, at, self._fitting(guarded(cell) if cell[0] == "'" else cell), style)
        self.rows += 1

    def _fitting(self, text: str) -> str:
        """What does not fit goes to a second sheet, under a number that still finds it when the rows are sorted."""
        if len(text) <= _PIECE or len(text.encode("utf-16-le")) < 2 * LONGEST_CELL:
            return text
        further = self.book.get_worksheet_by_name(CONTINUED) or self.book.add_worksheet(CONTINUED)
        number = self.further_rows + 1
        for start in range(_PIECE, len(text), _PIECE):
            _checked(further.write_number(self.further_rows, 0, number))
            further.write_string(self.further_rows, 1, f"…{text[start : start + _PIECE]}…")
            self.further_rows += 1
        return text[:_PIECE] + continued(number)


def write_text(sheet: Any, row: int, column: int, text: str, style: object) -> None:
    """Never as a formula. Nor as ready-made XML, which the library takes "<r>…</r>" for."""
    _checked(sheet.write_string(row, column, text + " " * text.endswith("</r>"), style))


def _checked(outcome: int) -> None:
    if outcome:
        raise ValueError("The table has more rows or columns than Excel allows. Export it as CSV.")
