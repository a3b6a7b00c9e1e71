"""A full text, whatever file it came from."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal

# In place of a cell's number, for the notes under a table.
NOTES = -1


@dataclass(frozen=True, slots=True)
class Cell:
    """`row` and `column` are those of its top left corner in the table's grid, from 0."""

    text: str
    row: int
    column: int
    rows: int = 1
    columns: int = 1
    header: bool = False


@dataclass(frozen=True, slots=True)
class Block:
    kind: Literal["heading", "paragraph", "table", "figure"]
    text: str  # For a table or a figure, its label and caption.
    section: str = ""  # The headings that it stands under, outermost first, joined by " / ".
    page: int | None = None  # From 1, in a PDF.
    cells: tuple[Cell, ...] = ()  # Row by row.
    footnote: str = ""


@dataclass(frozen=True, slots=True)
class Place:
    """Characters of a block's text, or of one of its cells, or of its NOTES. All are counted from 0."""

    block: int
    cell: int | None
    start: int
    end: int

    @property
    def anchor(self) -> str:
        """The id of its block or cell on a page."""
        return f"b{self.block}" if self.cell is None else f"b{self.block}-c{self.cell}"


@dataclass(frozen=True)
class Document:
    blocks: tuple[Block, ...]
    title: str = ""
    doi: str = ""
    scanned: bool = False  # It is a PDF of pictures, with no text to read.
    cited: str = ""  # Its first author and year, such as "Berg 2020", if the file marks them.

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Document":
        blocks = (
            Block(**block | {"cells": tuple(Cell(**cell) for cell in block["cells"])}) for block in stored["blocks"]
        )
        return cls(tuple(blocks), stored["title"], stored["doi"], stored["scanned"], stored.get("cited", ""))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def text_at(self, block: int, cell: int | None) -> str:
        if cell == NOTES:
            return self.blocks[block].footnote
        return self.blocks[block].text if cell is None else self.blocks[block].cells[cell].text

    def texts(self) -> Iterator[tuple[int, int | None, str]]:
        """Every block's text, cells and notes, with where it is."""
        for index, block in enumerate(self.blocks):
            yield index, None, block.text
            yield from ((index, position, cell.text) for position, cell in enumerate(block.cells))
            if block.footnote:
                yield index, NOTES, block.footnote
