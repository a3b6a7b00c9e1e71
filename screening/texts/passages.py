"""A document as lines for an LLM, and the way back from a quote to its place."""

from dataclasses import dataclass
from itertools import groupby

from screening.documents.document import Document, Place

BETWEEN_CELLS = " | "


@dataclass(frozen=True)
class Passage:
    """A block's text or footnote, or one row of a table."""

    block: int
    pieces: list[tuple[int | None, str]]  # By cell.
    footnote: bool = False

    @property
    def text(self) -> str:
        return BETWEEN_CELLS.join(text for _, text in self.pieces)

    def places(self, quote: str) -> list[Place]:
        """`quote` is an exact part of the text."""
        if self.footnote:
            return [Place(self.block, None, 0, 0)]
        start, found = self.text.index(quote), []
        for cell, text in self.pieces:
            if (begin := max(start, 0)) < (end := min(start + len(quote), len(text))):
                found.append(Place(self.block, cell, begin, end))
            start -= len(text) + len(BETWEEN_CELLS)
        return found


def passages(document: Document) -> list[Passage]:
    found = []
    for at, block in enumerate(document.blocks):
        rows = groupby(enumerate(block.cells), key=lambda numbered: numbered[1].row)
        found += [
            Passage(at, [(None, block.text)]),
            *(Passage(at, [(number, cell.text) for number, cell in row]) for _, row in rows),
            Passage(at, [(None, block.footnote)], footnote=True),
        ]
    return [passage for passage in found if passage.text.strip()]
