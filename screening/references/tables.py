"""Tables as people save them, whether they hold references, or only scores and labels."""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from . import delimited, workbooks
from .choices import CHOICES, plain_label
from .content import EXPORT, LONGEST_NAME, MAX_COLUMNS, check, pieces
from .errors import Unreadable
from .formulas import unguarded
from .interpreting import interpret
from .names import column_names, simplified
from .reference import Fields, Problem, Reference
from .rows import Placed, fitted, without_totals

_FORMATS = {",": "CSV", ";": "CSV (semicolons)", "\t": "Tab-separated table", "|": "CSV (bars)"}
_BLANK = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"}
_NUMBER = re.compile(r"([-+]?(?:[0-9]++[.,]?[0-9]*|[.,][0-9]+)(?:e[-+]?[0-9]{1,3})?)\s*(%?)")
_LABELS = {"include": 1, "exclude": 0}


@dataclass
class Table:
    """Every row is as wide as the header. `places` says where in the file each one is.

    A large table need not be held: `unread` gives the places and rows that follow, and adds to `problems` as it goes.
    """

    format: str
    header: list[str]
    rows: list[list[str]] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unread: Iterator[Placed] = field(default_factory=lambda: iter(()))

    def read(self, count: int | None = None) -> None:
        for place, row in islice(self.unread, count):
            self.places.append(place)
            self.rows.append(row)

    def column(self, name: str) -> list[str]:
        at = self.position(name)
        return [row[at] for row in self.rows]

    def has(self, name: str) -> bool:
        return simplified(name) in map(simplified, self.header)

    def optional(self, name: str) -> list[str]:
        """Blank cells if there is no such column."""
        return self.column(name) if self.has(name) else [""] * len(self.rows)

    def position(self, name: str) -> int:
        for spelling in (str.strip, str.casefold, simplified):
            found = [at for at, column in enumerate(self.header) if spelling(column) == spelling(name)]
            if len(found) > 1:
                raise Unreadable(f'The table has {len(found)} columns named "{name}". Rename all but one.')
            if found:
                return found[0]
        raise Unreadable(f'The table has no column "{name}". Its columns are: {listed(self.header)}.')

    def numbers(self, name: str) -> list[float]:
        """NaN where a cell is blank or NA."""
        cells = self.column(name)
        points = any("." in cell for cell in cells)
        numbers = []
        for place, cell in zip(self.places, cells, strict=True):
            if cell.lower() in _BLANK:
                numbers.append(math.nan)
            elif not (match := _NUMBER.fullmatch(cell.lower().replace("−", "-"))):
                raise _bad_cell(place, name, cell, "is not a number. Correct it, or leave the cell blank")
            elif points and re.fullmatch(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}", match[1]):
                raise _bad_cell(place, name, cell, "could hold thousands or decimals. Write it without the comma")
            else:
                numbers.append(float(match[1].replace(",", ".")) / (100 if match[2] else 1))
        return numbers

    def labels(self, name: str) -> list[int | None]:
        """1 for an include, 0 for an exclude, and None where a cell is blank or NA."""
        labels = []
        for place, cell in zip(self.places, self.column(name), strict=True):
            word = plain_label(cell)
            label = _LABELS.get(CHOICES.get(word, ""))
            if label is None and word not in _BLANK:
                raise _bad_cell(place, name, cell, "is not a label. Use 1 or 0, yes or no, or include or exclude")
            labels.append(label)
        return labels

    def fields(self, row: list[str]) -> Fields:
        fields: Fields = {}
        for name, cell in zip(self.header, row, strict=True):
            if cell:
                fields.setdefault(name, []).append(cell)
        return fields

    def require_titles(self) -> None:
        if not column_names(tuple(self.header))["title"]:
            raise Unreadable(
                f"The file is not in a known reference format, nor a table with a title column (it starts with: "
                f'{listed(self.header)}). If it is a table, name the column of titles "Title". Otherwise: {EXPORT}'
            )


def read_table(path: Path, wanted: Collection[str] = ()) -> Table:
    """Every row of the file, or Unreadable. The names of any `wanted` columns help to find the header."""
    try:
        in_workbook = check(path).startswith(workbooks.SIGNATURE)
        table = workbook_table(path, wanted) if in_workbook else text_table(pieces(path), wanted)
        table.read()
    except Unreadable as error:
        raise Unreadable(str(error).replace(EXPORT, "Save the table as CSV or .xlsx.")) from None
    for problem in table.problems:
        if not problem.kept:
            raise Unreadable(f"On {problem.place}: {problem.cause}")
    if not table.rows:
        raise Unreadable(f"The table has no rows under its header ({listed(table.header)}).")
    return table


def table_references(table: Table) -> list[Reference]:
    """One for each row, even where the title is blank."""
    table.require_titles()
    names = column_names(tuple(table.header))
    return [interpret("table", table.fields(row), names) for row in table.rows]


def text_table(text: Iterable[str], wanted: Collection[str] = ()) -> Table:
    separator, header, rows = delimited.split(text, wanted)
    return _table(_FORMATS[separator], header, rows, "line")


def workbook_table(path: Path, wanted: Collection[str] = ()) -> Table:
    return _table("Excel workbook", *workbooks.split(path.read_bytes(), wanted), "row")


def _table(format: str, header: list[str], rows: Iterable[delimited.Row | Problem], unit: str) -> Table:
    header = [unguarded(name.strip())[:LONGEST_NAME] for name in header]
    if any(header[MAX_COLUMNS:]):
        raise Unreadable(f"The table has more than the limit of {MAX_COLUMNS:,} columns. Delete the unused ones.")
    del header[MAX_COLUMNS:]  # Excel can save thousands of blank ones, and every row would be filled out to them.
    table = Table(format, [name or f"column {at}" for at, name in enumerate(header, 1)])
    table.unread = without_totals(fitted(header, rows, unit, table.problems), table.problems)
    return table


def listed(header: list[str]) -> str:
    return ", ".join(name[:40] for name in header[:40]) + (", …" if len(header) > 40 else "")


def _bad_cell(place: str, column: str, cell: str, cause: str) -> Unreadable:
    return Unreadable(f'On {place}, "{cell[:60]}" in column "{column}" {cause}.')
