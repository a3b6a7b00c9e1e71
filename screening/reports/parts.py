"""What a report is made of. The page and the Word file are both written from these.

A `folded` part is for reference: the page keeps it closed, and the Word file has it in an appendix.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from matplotlib.figure import Figure


@dataclass(frozen=True)
class Paragraph:
    text: str
    folded: ClassVar = False
    kind: ClassVar = "paragraph"


@dataclass(frozen=True)
class Verbatim:
    """Criteria or a prompt, with their line breaks."""

    caption: str
    text: str
    folded: bool = False
    kind: ClassVar = "verbatim"


@dataclass(frozen=True)
class Table:
    """Without a `head`, the first cell of each row names the row."""

    caption: str
    rows: Sequence[Sequence[str]]
    head: Sequence[str] = ()
    folded: bool = False
    kind: ClassVar = "table"


@dataclass(frozen=True)
class Picture:
    caption: str
    url: str  # Of the SVG. The PNG and the PDF differ only in their endings.
    draw: Callable[[], Figure]
    size: tuple[float, float]  # In points, roughly: the room that the page keeps for it.
    folded: bool = False
    kind: ClassVar = "picture"

    @property
    def is_wide(self) -> bool:
        """Its lettering could not be read at a phone's width, so it scrolls there."""
        return self.size[0] > 400

    @property
    def pixels(self) -> list[int]:
        return [round(each * 96 / 72) for each in self.size]

    @property
    def downloads(self) -> dict[str, str]:
        return {name: f"{self.url.removesuffix('svg')}{name.lower()}?download" for name in ("SVG", "PNG", "PDF")}


Part = Paragraph | Verbatim | Table | Picture


@dataclass(frozen=True)
class Section:
    title: str
    parts: list[Part]
