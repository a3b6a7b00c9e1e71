"""A table's statistics for the two arms, whether arms are its columns or its rows."""

import re
from collections import Counter
from dataclasses import replace

from extraction.numbers.arithmetic import total
from extraction.numbers.arms import Arms
from extraction.numbers.entries import Entry, Label
from extraction.numbers.notes import Notes
from extraction.numbers.outcomes import ABSENT, naming
from extraction.numbers.pairing import arm_labels, by_elimination, paired
from extraction.numbers.printed import Number, Printed, statistics
from extraction.numbers.sightings import Line, Pair, Sighting
from extraction.numbers.tables import entries
from extraction.numbers.times import Time, is_at_entry, time_in
from screening.documents.document import Block

TESTS = re.compile(r"^\W*+\w{1,20}\W*+\w{1,20}\W++(?:p.values|statistical|correlation|(?:\w+ ){0,2}regression)", re.I)
# A list of abbreviations does not say in which column they are used.
GLOSSED = re.compile(r"\b(?:SEM?|CI)\W+(?:indicates |denotes )?(?:standard error|confidence interval)", re.I)
CHARACTERISTICS = re.compile(
    r"baseline|demographic|(?:patient|participant|subject|sample|clinical|population)\w*\W+(?:\w+ ){0,2}characteristics"
    r"|(?:[\d.:] |general |^)characteristics",
    re.I,
)
OUTCOMES = re.compile(
    r"outcome|change|from (?:the )?baseline|after|follow|post|result|effect|week|month|baseline (?:and|to)|\bend"
    r"|(?:intra|peri)-?op",
    re.I,
)
AGE = re.compile(r"\W*(?:(?:mean |median )?age\b(?! [<>≤≥]| group)|(?:sex|gender)\W+(?:m|f|male|female)\W?/)", re.I)
TWO_KINDS = re.compile(r"\b(?:m|f|(?:fe)?males?|(?:wo)?men|no|left|right|I) ?/ ?(?!total|n\b)\w", re.I)
MEAN_AND_SIZE = re.compile(r"(?:mean|SD|SEM?)\b[^%]{0,300}\(n\)", re.I)
MEAN_THEN_SIZE = re.compile(r"(?:SD|SEM?)\)? ?[,;\[] ?n\b", re.I)
PRESENT = re.compile(r"\W*(?:yes|present|positive)\W*(?:n ?\(%\))?", re.I)
# A table's headings and its first few rows, in cells.
OPENING = 24


def read_table(block: Block, index: int, arms: Arms) -> tuple[list[Sighting], list[Pair]]:
    if TESTS.search(block.text):
        return [], []
    found = [headed for entry in entries(block, index) if (headed := _as_headed(entry))]
    across, named, doubt = arm_labels(found, arms)
    at_entry = _is_at_entry(block)
    notes = Notes(block, index, arms)
    sightings = []
    for entry in found:
        sighting = _sighting(entry, block, index, across, named, _size_in_label(entry, found), arms.timed)
        if at_entry and not (sighting.time.stage or any(sighting.time.days)):
            sighting = replace(sighting, time=Time(baseline=True))
        sightings.append(_with_notes(sighting, entry, block, notes))
    sightings = _with_totals(sightings)
    if len(set(named.values())) == 1 and not doubt:
        return sightings, list(by_elimination(sightings, across))
    pairs = paired(sightings, across)
    return sightings, [Pair(both, doubt, any(_is_stacked(each, block) for each in both)) for both in pairs]


def _cell_text(printed: Printed, block: Block) -> str:
    place = printed.first.place
    return block.cells[place.cell].text if place and place.cell is not None else ""


def _is_stacked(sighting: Sighting, block: Block) -> bool:
    """Whether its cell holds more statistics like it, as when several rows are set in one."""
    shape = sighting.printed.shape
    return shape != "bare" and sum(each.shape == shape for each in statistics(_cell_text(sighting.printed, block))) > 1


def _with_totals(sightings: list[Sighting]) -> list[Sighting]:
    """Where no size is printed, "Yes" and "No" under the same headings add up to it."""

    def heading(each: Sighting, answer: re.Pattern[str]) -> tuple[object, ...]:
        rest = tuple(label for label in each.labels if not answer.fullmatch(label))
        counted = each.printed.first.is_count and not (each.printed.is_percent or each.only_percent)
        return (each.arm, rest) if counted and len(rest) == len(each.labels) - 1 else ()

    denied = {key: each.printed.first for each in sightings if (key := heading(each, ABSENT))}
    # A third answer, such as "Unknown", may belong in the total.
    answers: Counter[tuple[object, ...]] = Counter(
        (each.arm, (*each.labels[:at], *each.labels[at + 1 :])) for each in sightings for at in range(len(each.labels))
    )
    return [
        replace(each, size=total(each.printed.first, denied[key]))
        if not each.size and (key := heading(each, PRESENT)) in denied and answers[key] == 2
        else each
        for each in sightings
    ]


def _with_notes(sighting: Sighting, entry: Entry, block: Block, notes: Notes) -> Sighting:
    cell = _cell_text(entry.printed, block)
    marked, general = (GLOSSED.sub("", text) for text in (notes.on(cell, *sighting.around), notes.general))
    own = notes.on(cell, *(label.text for label in entry.beside))
    size = sighting.size
    if (side := sighting.side) is not None and not entry.printed.size:
        row = " ".join(label.text for label in entry.beside)
        if noted := notes.size_on(cell, side, one_arm=True) or notes.size_on(row, side, one_arm=False):
            size, own = noted, ""
        size = size or notes.size_on(sighting.arm, side, one_arm=True) or notes.general_size(side)
    around = (*sighting.around, marked, general, block.text)
    return replace(sighting, around=around, size=size, note=own, remark=general)


def _sighting(
    entry: Entry, block: Block, index: int, across: bool, named: dict[str, int], in_label: Number | None, timed: bool
) -> Sighting:
    heads = entry.above if across else entry.beside
    arm = next((label for label in heads if label.text in named), None)
    every = (*entry.beside, *entry.above)
    labels = tuple(label.text for label in every if label is not arm and label.text)
    nearest = (label.text for label in (*entry.beside[::-1], *entry.above[::-1]) if label is not arm)
    return Sighting(
        entry.printed,
        side=named[arm.text] if arm else None,
        arm=arm.text if arm else "",
        labels=labels,
        stub=next((text for text in nearest if ABSENT.fullmatch(text) or naming(text)), ""),
        context=f"{block.text}. {entry.corner}",
        around=(*(label.text for label in (*entry.beside[::-1], *entry.above[::-1])), entry.corner),
        time=_time(tuple(label for label in every if not (timed and label is arm)), block.text),
        size=entry.printed.size or in_label or _size(heads, arm),
        lines=frozenset({Line(index, "row", entry.row), Line(index, "column", entry.column)}),
        in_table=True,
    )


def _as_headed(entry: Entry) -> Entry | None:
    """What the headings say of a cell's second number. None for two kinds of thing, as under "male/female"."""
    printed = entry.printed
    headings = " ".join((entry.corner, *(label.text for label in (*entry.beside, *entry.above))))
    if printed.bracketed and printed.bracketed.is_count and MEAN_AND_SIZE.search(headings):
        return replace(entry, printed=replace(printed, size=printed.bracketed, bracketed=None))
    if printed.trailing and MEAN_THEN_SIZE.search(headings):
        return replace(entry, printed=replace(printed, size=printed.trailing))
    if printed.size and not printed.count and re.match(r"\d+ ?/", printed.text):
        if re.search(r"\byes ?/ ?no\b", headings, re.I):
            return replace(entry, printed=replace(printed, size=total(printed.first, printed.size)))
        if printed.first.value > printed.size.value or TWO_KINDS.search(headings):
            return None
    return entry


def _size_in_label(entry: Entry, found: list[Entry]) -> Number | None:
    """From "Pain (n = 40/38)", in the order of the row's results."""
    for label in entry.beside[::-1]:
        if len(label.sizes) > 1:
            row = [each.column for each in found if each.row == entry.row and each.printed.shape == entry.printed.shape]
            return label.sizes[row.index(entry.column)] if len(row) == len(label.sizes) else None
    return None


def _size(heads: tuple[Label, ...], arm: Label | None) -> Number | None:
    """One that stands over the arm's own heading is the total."""
    own = heads[heads.index(arm) :] if arm else heads
    return next((label.sizes[0] for label in reversed(own) if len(label.sizes) == 1), None)


def _is_at_entry(block: Block) -> bool:
    """Whether the caption says "before treatment" and no more, or the table opens with the participants' ages."""
    if is_at_entry(block.text):
        return True
    return not OUTCOMES.search(block.text) and any(AGE.match(cell.text) for cell in block.cells[:OPENING])


def _time(labels: tuple[Label, ...], caption: str) -> Time:
    time = time_in(" ; ".join(label.text for label in labels))
    if CHARACTERISTICS.search(caption) and not OUTCOMES.search(caption) and not time.stage:
        return Time(baseline=True)
    stated = time_in(caption)
    if time == Time() and not stated.baseline and len(set(stated.days)) < 2:
        return replace(stated, change="change" in caption.casefold())
    return time
