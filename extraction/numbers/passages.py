"""A document as lines for an LLM, cut to what bears on a question if it is long."""

import re
from collections.abc import Iterator

from extraction.numbers.in_prose import sentences
from extraction.numbers.reader import Reader, is_own
from screening.documents.document import Block

MOST_PARTS = 3
# Passages in a part. A longer table is cut between rows, and its headings repeated.
FEWEST_PASSAGES = 3


def parts(reader: Reader, characters: int) -> list[list[str]]:
    """Each part is asked about separately. The first holds the likeliest passages, and all hold the group sizes."""
    passages = [
        passage
        for block in reader.document.blocks
        if is_own(block) and block.kind != "heading"
        for passage in _passages(block, characters // FEWEST_PASSAGES)
    ]
    if sum(map(_length, passages)) <= characters:
        return [[line for passage in passages for line in passage]] if passages else []
    sizes = _size_lines(reader, characters // 8)
    shares = [reader.outcome.share_in(" ".join(passage)) for passage in passages]
    digits = [len(re.findall(r"\d+", " ".join(passage))) for passage in passages]
    chosen: list[list[int]] = [[] for _ in range(MOST_PARTS)]
    likelihood = [(count > 3, share, count) for share, count in zip(shares, digits, strict=True)]
    for index in sorted(range(len(passages)), key=likelihood.__getitem__)[::-1]:
        # The outcome may go by another name, so the first part is filled, but no other is started for a stray word.
        for part in chosen if shares[index] >= max(shares) / 2 > 0 else chosen[:1]:
            if _length(sizes) + sum(_length(passages[each]) for each in [*part, index]) <= characters:
                part.append(index)
                break
    return [[*sizes, *(line for index in sorted(part) for line in passages[index])] for part in chosen if part]


def _length(lines: list[str]) -> int:
    return sum(map(len, lines))


def _passages(block: Block, longest: int) -> Iterator[list[str]]:
    if block.cells:
        rows = _rows(block)
        depth = max((cell.row + 1 for cell in block.cells if cell.header and cell.column), default=1)
        head, body = [block.text, block.footnote, *rows[:depth]], rows[depth:]
    else:
        head, body = [], [block.text[start:end].strip() for start, end in sentences(block.text)]
    passage: list[str] = []
    for line in body:
        if passage and _length([*head, *passage, line]) > longest:
            yield head + passage
            passage = []
        passage.append(line[:longest])
    yield head + passage


def _rows(block: Block) -> list[str]:
    """A heading is written in each column that it spans, and a label in each row, so that every line lines up."""
    grid: dict[int, dict[int, str]] = {}
    for cell in block.cells:
        for row in range(cell.row, cell.row + cell.rows):
            for column in range(cell.column, cell.column + cell.columns):
                grid.setdefault(row, {})[column] = cell.text if cell.header or column == cell.column else ""
    return [" | ".join(row.get(column, "") for column in range(max(row) + 1)) for _, row in sorted(grid.items())]


def _size_lines(reader: Reader, longest: int) -> list[str]:
    lines = []
    for size in (size for side in (0, 1) for size in reader.sizes.of(side)[:2]):
        if place := size.place:
            text = reader.document.text_at(place.block, place.cell)
            lines += [text[start:end][: longest // 2] for start, end in sentences(text) if start <= place.start < end]
    return [line for index, line in enumerate(dict.fromkeys(lines)) if _length(lines[: index + 1]) <= longest]
