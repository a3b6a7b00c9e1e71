"""An analysis as CSV for metafor, and as a workbook."""

import io
from collections.abc import Iterator, Sequence

import numpy as np

from screening.references.workbook_writing import LONGEST_CELL, write_text
from screening.references.writing import csv_line
from screening.reports.text import one_line

from . import wording
from .analysis import Analysis
from .choices import METHODS
from .study import COLUMNS

Cells = Sequence[str | float | None]


def write_csv(analysis: Analysis) -> str:
    """The rows as analysed, with each effect and its variance as `yi` and `vi`. R is spared a byte-order mark."""
    return "".join(csv_line([_text(cell) for cell in row]) for row in _data(analysis))


def write_xlsx(analysis: Analysis) -> bytes:
    """The same rows, then the result, and the rows left out."""
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

    file = io.BytesIO()
    left_out = [("Left out", "Cause"), *((each.study.name, each.cause) for each in analysis.left_out)]
    with Workbook(file, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, rows in (("Data", _data(analysis)), ("Result", _result(analysis)), ("Left out", left_out)):
            sheet = book.add_worksheet(name)
            sheet.set_column(0, 0, 32)
            for down, row in enumerate(rows):
                for across, cell in enumerate(row):
                    if isinstance(cell, str):
                        write_text(sheet, down, across, one_line(cell)[:LONGEST_CELL], None if down else bold)
                    elif cell is not None:
                        sheet.write_number(down, across, cell)
    return file.getvalue()


def _data(analysis: Analysis) -> Iterator[Cells]:
    yield "study", "subgroup", *COLUMNS[analysis.kind], "yi", "vi", "weight", "confirmed", "note"
    for row in analysis.rows:
        effect = (row.effect.estimate, row.effect.se**2) if row.effect else (None, None)
        numbers, confirmed = row.study.numbers(analysis.kind), "yes" if row.study.confirmed else "no"
        yield row.name, row.study.subgroup, *numbers, *effect, row.weight, confirmed, row.note


def _result(analysis: Analysis) -> Iterator[Cells]:
    yield (wording.headline(analysis),)
    yield (METHODS[analysis.method],)
    yield from ((text,) for text in [wording.DRAFT] * analysis.draft + [*wording.tests(analysis), *analysis.notes])


def _text(cell: str | float | None) -> str:
    """A number has no exponent, with which a negative one would be guarded as a formula."""
    if isinstance(cell, str):
        return one_line(cell)
    return "" if cell is None else np.format_float_positional(cell, trim="-")
