"""Rows from comma-, semicolon- or tab-separated text. A stray quote spoils at most its own row."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from .content import MAX_BYTES, MAX_RECORDS, TOO_MANY, lines_of
from .errors import Unreadable
from .names import part_of, simplified
from .reference import Problem

Row = tuple[int, list[str]]

SEPARATORS = ",;\t|"
HEADER_WITHIN = 60
_MOST_LINES = 40 * MAX_RECORDS
_NUMERIC = re.compile(r"[-+−\d\s.,:/%eE]*")

csv.field_size_limit(MAX_BYTES)


def find_header(rows: list[list[str]], wanted: Collection[str]) -> tuple[int, tuple[int, ...]]:
    """Which of the first rows is the header, and a mark for how much it looks like one."""
    usual = Counter(len(row) for row in rows if any(row)).most_common(1)
    width = max(2, usual[0][0]) if usual else 2
    asked = set(map(simplified, wanted))

    def mark(row: list[str]) -> tuple[int, ...]:
        names = [cell for cell in row if len(cell) < 200 and not _NUMERIC.fullmatch(cell)]
        parts = set(map(part_of, names)) - {None}
        return len(asked & set(map(simplified, names))), len(parts) * ("title" in parts), min(len(names), width)

    marks = [mark(row) for row in rows] or [()]
    return marks.index(max(marks)), max(marks)


def has_header(text: str) -> bool:
    """Whether a line of this text names a title column and another known one."""
    lines = text.split("\n")[:HEADER_WITHIN]
    return any(find_header([_lenient(line, separator) for line in lines], ())[1][1] > 1 for separator in SEPARATORS)


def split(text: Iterable[str], wanted: Collection[str]) -> tuple[str, list[str], Iterator[Row | Problem]]:
    """The separator, the header, and the rows under it with their line numbers."""
    lines = list(islice(lines_of(text), _MOST_LINES + 1))
    if len(lines) > _MOST_LINES:
        raise Unreadable(TOO_MANY)
    top = list(islice(((at, line) for at, line in enumerate(lines) if line.strip(SEPARATORS + ' "')), HEADER_WITHIN))
    if not top:
        raise Unreadable("The table is empty. Export it again.")
    choices = []
    for separator in SEPARATORS:
        # Line by line, so that a quote in a search query above the header cannot hide it.
        rows = [_lenient(line[:100_000], separator) for _, line in top]
        at, mark = find_header(rows, wanted)
        fitting = sum(len(row) == len(rows[at]) for row in rows[at:])
        choices.append(((mark, -at, fitting), separator, top[at][0]))
    _, separator, at = max(choices, key=lambda choice: choice[0])
    header, end = _strict(lines, at, separator)
    if header is None:
        header, end = _lenient(lines[at], separator), at + 1
    return separator, header, _rows(lines, end, separator, len(header))


def _lenient(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _strict(lines: list[str], start: int, separator: str) -> tuple[list[str] | None, int]:
    """The row that starts at this line, unless its quotes are wrong, and the first line that was not looked at."""
    if '"' not in lines[start]:
        return lines[start].split(separator), start + 1
    following = (lines[at] + "\n" for at in range(start, len(lines)))
    reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
    cells = None
    with suppress(csv.Error):
        cells = next(reader)
    return cells, start + reader.line_num


def _rows(lines: list[str], at: int, separator: str, width: int) -> Iterator[Row | Problem]:
    previous: list[str] = []
    patience = 20 * len(lines) + 1000
    while at < len(lines):
        cells, end = _strict(lines, at, separator)
        if cells is not None and (end == at + 1 or not _swallows(lines[at:end], cells, previous, separator, width)):
            yield at + 1, cells
            # Lines go as rows come, so that a large table is not held twice.
            lines[at:end] = [""] * (end - at)
            previous, at = cells, end
            continue
        patience -= end - at
        if patience < 0:
            raise Unreadable("Too many quotation marks in the table are never closed. Export it again.")
        line, at = lines[at], at + 1
        fitting = (row for row in (line.split(separator), _lenient(line, separator)) if _fits(row, width))
        if (cells := next(fitting, None)) is None:
            yield Problem(f"line {at}", 'A quotation mark (") is unmatched, or the file was cut short in this row.')
            continue
        yield at, cells
        if line.count('"') % 2:
            yield Problem(f"line {at}", 'A quotation mark (") is unmatched, so the row may be cut short.', kept=True)


def _fits(cells: list[str], width: int) -> bool:
    return len(cells) >= width and not any(cells[width:])


def _swallows(lines: list[str], cells: list[str], previous: list[str], separator: str, width: int) -> bool:
    """Whether a row of several lines is really several rows, between two stray quotes."""
    alone = [line.split(separator) for line in lines if line]
    if not _fits(cells, width):
        return any(_fits(row, width) for row in alone)
    if len(alone) < 2 or not all(_fits(row, width) for row in alone):
        return False
    # Paragraphs can hold the right number of commas by chance, but not an id or a year in the right column too.
    numbered = [at for at, cell in enumerate((previous or alone[0])[:width]) if cell.isdigit()]
    tabbed = separator == "\t" and width > 2 and all(sum(map(bool, row)) > 2 for row in alone)
    return tabbed or any(all(row[at].isdigit() for row in alone) for at in numbered)
