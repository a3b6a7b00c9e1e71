"""A figure laid out as a page of text, in points from its top left, where users' words stay words."""

import unicodedata
from functools import lru_cache
from typing import Any

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from calibration.figures import INK, SECONDARY
from screening.reports.text import one_line

SIZE, SMALL, LINE, MARGIN = 8.5, 7.5, 14, 10
NAME_WIDTH = 180
MOST_ROWS = 200
FAMILIES = ["sans-serif", "DejaVu Sans"]  # The second has the letters that the first lacks.


class Sheet:
    """It grows downwards: `y` is the middle of the line being written."""

    def __init__(self, width: float) -> None:
        self.figure = Figure()
        self.width, self.y = width, float(MARGIN)
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()

    def write(self, x: float, text: str, *, size: float = SIZE, **style: Any) -> None:
        self.axes.text(x, self.y + 0.35 * size, text, size=size, family=FAMILIES, parse_math=False, **style)

    def paragraph(self, text: str, *, size: float = SMALL, **style: Any) -> None:
        for line in wrapped(text, (self.width - 2 * MARGIN) * SIZE / size, bold="weight" in style):
            self.write(MARGIN, line, size=size, **style)
            self.y += 1.4 * size

    def heading(self, title: str, *, warning: str = "") -> None:
        self.y += LINE / 2
        if title := shortened(title, 3 * self.width):
            self.paragraph(title, size=10, weight="bold")
        if warning:
            self.paragraph(warning, size=SIZE, weight="bold", color=SECONDARY)
        self.y += 4 * bool(title or warning)

    def rule(self) -> None:
        """Under the line that was last written."""
        self.axes.plot([MARGIN, self.width - MARGIN], [self.y - LINE / 2] * 2, color=INK, linewidth=0.6)
        self.y += 3

    def finished(self) -> Figure:
        height = self.y + MARGIN / 2
        self.axes.set(xlim=(0, self.width), ylim=(height, 0))
        self.figure.set_size_inches(self.width / 72, height / 72)
        return self.figure


def check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise ValueError(f"A plot holds at most {MOST_ROWS} studies, and this one has {count:,}.")


def width(text: str, *, bold: bool = False) -> float:
    return sum(_advance(letter, bold) for letter in text)


def shortened(text: str, room: float, *, bold: bool = False) -> str:
    """On one line. The middle goes, since names differ most at their ends, as in a year."""
    text = one_line(text)
    if len(text) <= room and width(text, bold=bold) <= room:
        return text
    tail = int(min(room / 16, len(text) / 2, 12))
    start, end = text[: min(int(room), len(text) - tail)], text[len(text) - tail :]
    while start and width(f"{start}…{end}", bold=bold) > room:
        start = start[:-1]
    return f"{start.rstrip()}…{end}"


def wrapped(text: str, room: float, *, bold: bool = False) -> list[str]:
    lines: list[str] = []
    for word in one_line(text).split():
        if lines and width(f"{lines[-1]} {word}", bold=bold) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(shortened(word, room, bold=bold))
    return lines


@lru_cache(maxsize=4096)
def _advance(letter: str, bold: bool) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.2 * SIZE
    font = FontProperties(family=FAMILIES, size=SIZE, weight="bold" if bold else "normal")
    # Between two bars, because what is measured is ink, and a space has none.
    framed, frame = (text_to_path.get_text_width_height_descent(text, font, False)[0] for text in (f"|{letter}|", "||"))
    return 1.03 * (framed - frame)  # A browser may draw an SVG in a slightly wider font.
