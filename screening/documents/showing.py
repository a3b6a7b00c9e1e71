"""A document as templates/documents/document.html needs it, and the place of a quote."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from screening.documents.document import NOTES, Block, Cell, Document, Place


@dataclass(frozen=True, slots=True)
class Passage:
    """The text of a block or a cell. Each run of it comes with whether it is marked."""

    anchor: str
    runs: list[tuple[str, bool]]


@dataclass(frozen=True, slots=True)
class Shown:
    block: Block
    passage: Passage
    rows: list[list[tuple[Cell, Passage]]]
    notes: Passage


def shown(document: Document, marked: Iterable[Place] = ()) -> list[Shown]:
    marks: dict[str, list[Place]] = defaultdict(list)
    for place in sorted(marked, key=lambda place: place.start):
        marks[place.anchor].append(place)

    def passage(block: int, cell: int | None) -> Passage:
        anchor = Place(block, cell, 0, 0).anchor
        return Passage(anchor, _runs(document.text_at(block, cell), marks.get(anchor, [])))

    blocks = []
    for index, block in enumerate(document.blocks):
        rows: list[list[tuple[Cell, Passage]]] = [[] for _ in range(block.cells[-1].row + 1 if block.cells else 0)]
        for position, cell in enumerate(block.cells):
            rows[cell.row].append((cell, passage(index, position)))
        blocks.append(Shown(block, passage(index, None), rows, passage(index, NOTES)))
    return blocks


def locate(document: Document, quote: str) -> Place | None:
    """Where a quote first stands within one block or cell, whatever its case, spacing and punctuation."""
    if words := re.findall(r"\w+", quote):
        pattern = re.compile(r"(?<!\w)" + r"\W+".join(words) + r"(?!\w)", re.I)
        for block, cell, text in document.texts():
            if found := pattern.search(text):
                return Place(block, cell, *found.span())
    return None


def _runs(text: str, marks: list[Place]) -> list[tuple[str, bool]]:
    runs, done = [], 0
    for mark in marks:
        start = max(mark.start, done)
        runs += [(text[done:start], False), (text[start : mark.end], True)]
        done = max(start, mark.end)
    return [run for run in [*runs, (text[done:], False)] if run[0]]
