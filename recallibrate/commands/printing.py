"""Tables for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

Cell = str | float | None

LONGEST_NAME = 48  # A longer one pushes out its own row alone.


def aligned(*rows: Sequence[Cell]) -> Iterator[str]:
    """Names to the left and figures to the right, with a dash for what is undefined."""
    texts = [list(map(_text, row)) for row in rows]
    first, *widths = (max(map(len, column)) for column in zip_longest(*texts, fillvalue=""))
    for name, *cells in texts:
        yield "   ".join([name.ljust(min(first, LONGEST_NAME)), *map(str.rjust, cells, widths)]).rstrip()


def _text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.3f}"
    return "–" if cell is None else cell if isinstance(cell, str) else f"{cell:,}"
