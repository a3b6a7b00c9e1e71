"""Numbers with their sources, as they are stored. Each goes by its part and its arm, as in "events1"."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import takewhile
from typing import Any

from extraction.numbers.results import Value
from screening.documents.document import NOTES, Document, Place

# Arm 2 is the comparator. The others had the intervention.
ARMS = (1, 2, 3, 4, 5)
COMPARATOR = 2
AROUND = 90  # Characters that a quote takes on either side of a number.


@dataclass(frozen=True)
class Figure:
    """The quote outlasts the document, which someone may replace."""

    number: float
    document: str = ""
    places: tuple[Place, ...] = ()
    quote: str = ""
    working: str = ""
    estimated: bool = False

    def __str__(self) -> str:
        return f"{self.number:z.9f}".rstrip("0").rstrip(".")


Figures = dict[str, Figure]


def sourced(value: Value, digest: str, document: Document) -> Figure:
    quote = _quote(document, value.places[0]) if value.places else ""
    return Figure(value.number, digest, value.places, quote, value.working, value.estimated)


def stored(figures: Figures) -> dict[str, Any]:
    return {name: asdict(figure) for name, figure in figures.items()}


def loaded(values: Mapping[str, Any]) -> Figures:
    return {
        name: Figure(**each | {"places": tuple(Place(**place) for place in each["places"])})
        for name, each in values.items()
    }


def arms_in(figures: Figures) -> list[int]:
    """The intervention's arms."""
    return sorted({1, *(int(name[-1]) for name in figures)} - {COMPARATOR})


def summary(figures: Figures) -> str:
    """As in "12/40 v 20/41", or "3.1 (SD 1.2), n = 40 v …"."""
    binary = any(name.startswith("events") for name in figures)

    def arm(number: int) -> str:
        events, mean, sd, n = (figures.get(f"{part}{number}", "?") for part in ("events", "mean", "sd", "n"))
        return f"{events}/{n}" if binary else f"n = {n}" if mean == sd == "?" else f"{mean} (SD {sd}), n = {n}"

    return f"{' and '.join(map(arm, arms_in(figures)))} v {arm(COMPARATOR)}" if figures else ""


def _quote(document: Document, place: Place) -> str:
    text = document.text_at(place.block, place.cell)
    start, end = max(place.start - AROUND, 0), place.end + AROUND
    quote = "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
    if place.cell is None or place.cell == NOTES:
        return quote
    # A cell means nothing without its row's name and its column's headings.
    cells = document.blocks[place.block].cells
    own = cells[place.cell]
    row = next(cell for cell in cells if cell.row == own.row)
    above = [cell for cell in cells if cell.row < own.row and cell.column <= own.column < cell.column + cell.columns]
    headings = [*[row] * (row is not own and not own.header), *takewhile(lambda cell: cell.header, above)]
    names = " | ".join(cell.text[:AROUND] for cell in headings if cell.text)
    return f"{names}: {quote}" if names else quote
