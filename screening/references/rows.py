"""A file's rows, fitted to their header, with a Problem for each that does not fit or is no record."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from .content import MAX_CELLS, MAX_RECORDS, TOO_MANY, TOO_MANY_CELLS
from .delimited import Row
from .errors import Unreadable
from .formulas import unguarded
from .reference import Problem

Placed = tuple[str, list[str]]

_TOTAL = re.compile(r"(?:grand )?totals?:?", re.IGNORECASE)
_MISFIT = "The row has {} cells, but the header has {}."


def fitted(header: list[str], rows: Iterable[Row | Problem], unit: str, problems: list[Problem]) -> Iterator[Placed]:
    width = len(header)
    named = max((at for at, name in enumerate(header, 1) if name), default=0)
    short: list[Problem] = []
    count, last = 0, ""
    for row in rows:
        if isinstance(row, Problem):
            problems.append(row)
            continue
        place, cells = f"{unit} {row[0]}", [unguarded(cell) if "'" in cell else cell for cell in map(str.strip, row[1])]
        # Files joined end to end repeat their header, and a table pasted from a chat ends in a fence.
        if not any(cells) or cells == header or cells == ["```"]:
            continue
        count += 1
        if count > MAX_RECORDS:
            raise Unreadable(TOO_MANY)
        if count * width > MAX_CELLS:
            raise Unreadable(TOO_MANY_CELLS)
        if any(cells[width:]):
            fix = "Put quotation marks around cells that hold the separator."
            problems.append(Problem(place, f"{_MISFIT.format(len(cells), width)} {fix}"))
            continue
        if len(cells) < named:
            short.append(Problem(place, f"{_MISFIT.format(len(cells), width)} It may be cut short.", kept=True))
        yield place, cells[:width] + [""] * (width - len(cells))
        last = place
    # Some programs leave out the blank cells that end a row; then a short last row is the only sign of damage.
    if len(short) > 3 and len(short) > count / 10:
        short = [problem for problem in short[-1:] if problem.place == last]
    problems += short


def without_totals(rows: Iterable[Placed], problems: list[Problem]) -> Iterator[Placed]:
    for (place, cells), following in pairwise(chain(rows, [("", [])])):
        if not following[0] and _TOTAL.fullmatch(next(filter(None, cells))):
            problems.append(Problem(place, "The row holds totals, not a record. Delete it."))
        else:
            yield place, cells
