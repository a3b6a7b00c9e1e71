"""Rows from comma-, semicolon- or tab-separated text. A stray quote spoils at most its own row."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from .content import MAX_BYTES, MAX_RECORDS, TOO_MANY, lines_of
from .errors import Unreadable
from .names import part_of, simplified
from .reference import Problem

Row = tuple[int, list[str]]
_Line = tuple[int, str]

SEPARATORS = ",;\t|"
HEADER_WITHIN = 60
_MOST_LINES = 40 * MAX_RECORDS
_LONGEST_ROW = 20_000  # Lines. A paper can have thousands of authors, each on a line.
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
    lines = _Lines(text)
    ahead = list(islice(iter(lines.take, None), _LONGEST_ROW))
    top = list(islice(((number, line) for number, line in ahead if line.strip(SEPARATORS + ' "')), HEADER_WITHIN))
    if not top:
        raise Unreadable("The table is empty. Export it again.")
    choices = []
    for separator in SEPARATORS:
        # Line by line, so that a quote in a search query above the header cannot hide it.
        rows = [_lenient(line[:100_000], separator) for _, line in top]
        at, mark = find_header(rows, wanted)
        fitting = sum(len(row) == len(rows[at]) for row in rows[at:])
        choices.append(((mark, -at, fitting), separator, top[at][0]))
    _, separator, number = max(choices, key=lambda choice: choice[0])
    lines.give_back(ahead[number:])
    header, seen = _strict(ahead[number - 1], lines, separator)
    if header is None:
        lines.give_back(seen[1:])
        header = _lenient(seen[0][1], separator)
    return separator, header, _rows(lines, separator, len(header))


class _Lines:
    """Numbered lines. Those that were taken for a row's can be given back when its quotes prove wrong."""

    def __init__(self, text: Iterable[str]) -> None:
        self.unseen, self.returned = enumerate(lines_of(text), 1), deque[_Line]()

    def take(self) -> _Line | None:
        return self.returned.popleft() if self.returned else next(self.unseen, None)

    def give_back(self, lines: list[_Line]) -> None:
        self.returned.extendleft(reversed(lines))


def _lenient(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _strict(first: _Line, lines: _Lines, separator: str) -> tuple[list[str] | None, list[_Line]]:
    """The row that starts at this line, unless its quotes are wrong, and the lines that were looked at."""
    seen = [first]
    if '"' not in first[1]:
        return first[1].split(separator), seen

    def following() -> Iterator[str]:
        yield first[1] + "\n"
        for line in islice(iter(lines.take, None), _LONGEST_ROW):
            seen.append(line)
            yield line[1] + "\n"

    try:
        return next(csv.reader(following(), delimiter=separator, skipinitialspace=True, strict=True)), seen
    except csv.Error:
        return None, seen


def _rows(lines: _Lines, separator: str, width: int) -> Iterator[Row | Problem]:
    previous: list[str] = []
    looked_at = 0
    for at, line in iter(lines.take, None):
        if at > _MOST_LINES:
            raise Unreadable(TOO_MANY)
        cells, seen = _strict((at, line), lines, separator)
        if cells is not None and (len(seen) == 1 or not _swallows(seen, cells, previous, separator, width)):
            yield at, cells
            previous = cells
            continue
        lines.give_back(seen[1:])
        looked_at += len(seen)
        if looked_at > 20 * (at + _LONGEST_ROW):
            raise Unreadable("Too many quotation marks in the table are never closed. Export it again.")
        fitting = (row for row in (line.split(separator), _lenient(line, separator)) if _fits(row, width))
        if (cells := next(fitting, None)) is None:
            yield Problem(f"line {at}", 'A quotation mark (") is unmatched, or the file was cut short in this row.')
            continue
        yield at, cells
        if line.count('"') % 2:
            yield Problem(f"line {at}", 'A quotation mark (") is unmatched, so the row may be cut short.', kept=True)


def _fits(cells: list[str], width: int) -> bool:
    return len(cells) >= width and not any(cells[width:])


def _swallows(lines: list[_Line], cells: list[str], previous: list[str], separator: str, width: int) -> bool:
    """Whether a row of several lines is really several rows, between two stray quotes."""
    alone = [line.split(separator) for _, line in lines if line]
    if not _fits(cells, width):
        return any(_fits(row, width) for row in alone)
    if len(alone) < 2 or not all(_fits(row, width) for row in alone):
        return False
    # Paragraphs can hold the right number of commas by chance, but not an id or a year in the right column too.
    numbered = [at for at, cell in enumerate((previous or alone[0])[:width]) if cell.isdigit()]
    tabbed = separator == "\t" and width > 2 and all(sum(map(bool, row)) > 2 for row in alone)
    return tabbed or any(all(row[at].isdigit() for row in alone) for at in numbered)
