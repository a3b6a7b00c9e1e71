"""Notations that `printed` reads only the start of: 2:45, 2h30, 2½, ↓2.4, or a scale that differs between the arms."""

import re

from extraction.numbers.printed import plain
from extraction.numbers.sightings import Pair, Sighting
from extraction.numbers.times import TIME, time_in
from screening.documents.document import Document

SIGNS = ("↓", "↑", "⁻")
FRACTION = re.compile("[¼-¾⅐-⅞]")
RUNS_ON = re.compile(r"[:+•eEh]\d|[eE][-+]\d| ?±")
RUNS_ON_IN_A_CELL = re.compile(r",\d|\. ?\d")
POWER_OF_TEN = re.compile(r"\)? ?[×x] ?10([⁻⁰¹²³⁴-⁹]+|\^?[-−]?\d+)")


def is_read_in_part(document: Document, pair: Pair) -> bool:
    scales = set()
    for arm in pair.arms:
        if place := arm.printed.first.place:
            text = document.text_at(place.block, place.cell)
            before, after = text[: place.start].rstrip(), text[arm.printed.end :]
            if before.endswith(SIGNS) or FRACTION.search(arm.printed.text) or _runs_on(arm, plain(after)):
                return True
            scales.add(_scale(after))
    return len(scales - {None}) > 1


def _runs_on(arm: Sighting, after: str) -> bool:
    if not arm.printed.text[-1].isdigit():
        return False
    if arm.in_table and (RUNS_ON_IN_A_CELL.match(after) or (arm.printed.shape == "bare" and re.search(r"\d", after))):
        return True
    return bool(RUNS_ON.match(after))


def _scale(after: str) -> object:
    """The power of ten or the unit of time that follows a statistic, if any."""
    if power := POWER_OF_TEN.match(after):
        return power[1]
    unit = TIME.match(f"1{after}")
    return unit and time_in(unit[0]).days
