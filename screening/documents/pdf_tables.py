"""A table's grid, from where its text stands. Journals draw few rules, so none is relied on."""

import re
from collections import Counter
from collections.abc import Iterator

from screening.documents.document import Cell
from screening.documents.limits import MAX_COLUMNS, refuse_over
from screening.documents.pdf_lines import Piece
from screening.documents.pdf_rows import Row

Span = tuple[float, float]

NUMERIC = re.compile(r"[-−–+<>(\[ ]*[.·]?\d[^a-zA-Z]*(?:to[^a-zA-Z]*)?")
MOST_HEADER_ROWS = 4


def cells_of(rows: list[Row]) -> Iterator[Cell]:
    numeric = (index for index, row in enumerate(rows) if any(NUMERIC.fullmatch(piece.text) for piece in row[1:]))
    depth = next(numeric, 1)
    depth = depth if depth <= MOST_HEADER_ROWS else 1
    while depth > 1 and len(rows[depth - 1]) == 1:
        depth -= 1
    refuse_over(MAX_COLUMNS, max(map(len, rows)), "columns in a table")
    columns = _columns(rows, depth)
    header = [_texts(row) for row in rows[:depth]]
    # The header is printed again on each page.
    rows = rows[:depth] + [row for row in rows[depth:] if _texts(row) not in header]
    for index, row in enumerate(rows):
        placed = _placed(row, columns)
        if index < depth - 1:
            _widen(placed, columns, _placed(rows[index + 1], columns))
        column = 0
        for piece, covered in placed:
            yield from (Cell("", index, blank, header=index < depth) for blank in range(column, covered.start))
            yield Cell(piece.text, index, covered.start, 1, len(covered), index < depth)
            column = covered.stop
        yield from (Cell("", index, blank, header=index < depth) for blank in range(column, len(columns)))


def _texts(row: Row) -> list[str]:
    return [piece.text for piece in row]


def _columns(rows: list[Row], depth: int) -> list[Span]:
    """The fullest rows go first, so that a cell that spans columns finds them there already."""
    columns: list[Span] = []
    for row in sorted([row for row in rows[max(depth - 1, 0) :] if len(row) > 1] or rows, key=len, reverse=True):
        for piece in row:
            under = _overlapped(piece, columns)
            if not under:
                columns = sorted([*columns, (piece.left, piece.right)])
                refuse_over(MAX_COLUMNS, len(columns), "columns in a table")
            elif len(under) == 1:
                left, right = columns[under[0]]
                columns[under[0]] = min(left, piece.left), max(right, piece.right)
    return columns


def _overlapped(piece: Piece, columns: list[Span]) -> list[int]:
    return [index for index, (left, right) in enumerate(columns) if left < piece.right and piece.left < right]


def _placed(row: Row, columns: list[Span]) -> list[tuple[Piece, range]]:
    placed: list[tuple[Piece, range]] = []
    for piece in row:
        after = sum(right <= piece.left for _, right in columns)
        under = _overlapped(piece, columns) or [max(after - 1, 0), min(after, len(columns) - 1)]
        start = max(under[0], placed[-1][1].stop if placed else 0)
        placed.append((piece, range(start, max(under[-1], start) + 1)))
    return placed


def _widen(placed: list[tuple[Piece, range]], columns: list[Span], below: list[tuple[Piece, range]]) -> None:
    """A heading centred over columns covers them all, if their own headings recur under its neighbour."""
    written = Counter(piece.text for piece, _ in below)
    recurring = {column for piece, covered in below if written[piece.text] > 1 for column in covered}
    for position, (piece, covered) in enumerate(placed):
        # One that starts where the heading under it does is not centred.
        if any(abs(piece.left - each.left) < 0.05 * piece.size for each, _ in below):
            continue
        taken = {column for _, other in placed if other is not covered for column in other}
        free = (recurring - taken) | set(covered)
        options = [
            range(start, stop)
            for start in range(covered.start + 1)
            for stop in range(covered.stop, len(columns) + 1)
            if free.issuperset(range(start, stop))
            and abs(columns[start][0] + columns[stop - 1][1] - piece.left - piece.right) < 4 * piece.size
            and len(texts := [each.text for each, under in below if start <= under.start < stop]) == len(set(texts))
        ]
        placed[position] = piece, max(options, key=len, default=covered)
