"""A table's statistics for the two arms, whether arms are its columns or its rows."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from extraction.numbers.arms import FILLER, INERT, Arms
from extraction.numbers.entries import Entry, Label
from extraction.numbers.notes import Notes
from extraction.numbers.outcomes import ABSENT, naming
from extraction.numbers.printed import Number, plain
from extraction.numbers.sightings import ONE_NAMED, Pair, Sighting
from extraction.numbers.tables import entries
from extraction.numbers.times import Time, time_in
from extraction.numbers.words import terms
from screening.documents.document import Block

CONTRAST = re.compile(r"\b(?:vs|versus|ratio|between|OR|RR|HR|(?<!mean )(?:effect size|diff\w*))\b|\bp\W*val", re.I)
TESTS = re.compile(r"\W*\w+\W*\w+\W+(?:p.values|statistical|correlation|(?:\w+ ){0,2}regression)", re.I)
# A list of abbreviations does not say in which column they are used.
GLOSSED = re.compile(r"\b(?:SEM?|CI)\W+(?:indicates |denotes )?(?:standard error|confidence interval)", re.I)
AT_ENTRY = re.compile(
    r"baseline|demographic|(?:patient|participant|subject|sample|clinical|population)\w*\W+(?:\w+ ){0,2}characteristics"
    r"|(?:[\d.:] |general |^)characteristics",
    re.I,
)
OUTCOMES = re.compile(
    r"outcome|change|from (?:the )?baseline|after|follow|post|result|effect|week|month|baseline (?:and|to)|\bend"
    r"|(?:intra|peri)-?op",
    re.I,
)
TWO_KINDS = re.compile(r"\b(?:m|f|(?:fe)?males?|(?:wo)?men|no|left|right|I) ?/ ?(?!total|n\b)\w", re.I)
MEAN_AND_SIZE = re.compile(r"(?:mean|SD|SEM?)\b[^%]*\(n\)", re.I)
NO_GROUP = re.compile(r"\W*(?:total|overall|all\b|both|whole|(?:t|z|F|d|χ.?)(?:\W+(?:value|test))?\W*$)", re.I)
# Another label names the arm almost as well.
CLOSE = 0.08


def read_table(block: Block, index: int, arms: Arms) -> tuple[list[Sighting], list[Pair]]:
    if TESTS.search(block.text):
        return [], []
    found = [headed for entry in entries(block, index) if (headed := _as_headed(entry))]
    across, named, doubt = _arm_labels(found, arms)
    notes = Notes(block)
    sightings = [
        _with_notes(
            _sighting(entry, block, index, across, named, _size_in_label(entry, found), arms.timed), entry, block, notes
        )
        for entry in found
    ]
    if len(set(named.values())) == 1 and not doubt:
        return sightings, list(_by_elimination(sightings, "row" if across else "column"))
    lines: dict[int, tuple[list[Sighting], list[Sighting]]] = defaultdict(lambda: ([], []))
    for entry, sighting in zip(found, sightings, strict=True):
        if sighting.side is not None:
            lines[entry.row if across else entry.column][sighting.side].append(sighting)
    return sightings, [Pair(both, doubt) for first, second in lines.values() for both in _paired(first, second)]


def _arm_labels(found: list[Entry], arms: Arms) -> tuple[bool, dict[str, int], str]:
    """Whether the arms are columns, the side of each label that names one, and any doubt of that."""
    options = []
    for across in (True, False):
        texts = {label.text for entry in found for label in (entry.above if across else entry.beside)}
        fits = {text: arms.fit(arms.name_in(text)) for text in sorted(texts) if not CONTRAST.search(text)}
        best = [max((fit[side] for fit in fits.values()), default=0) for side in (0, 1)]
        options.append((min(best) * (1.5 if across else 1), across and max(best) > 0, across, fits, best))
    _, _, across, fits, best = max(options, key=lambda option: option[:2])
    named = {text: side for text, fit in fits.items() for side in (0, 1) if fit[side] and fit[side] == best[side]}
    close = [
        {
            terms(arms.name_in(text)) - FILLER
            for text, fit in fits.items()
            if fit[side] and fit[side] > best[side] - CLOSE
        }
        for side in (0, 1)
    ]
    return across, named, "More than one group in the table could be the arm." * any(len(each) > 1 for each in close)


def _by_elimination(sightings: list[Sighting], direction: str) -> Iterator[Pair]:
    """Where a table names just one of the arms, and has just one other group."""
    lines: dict[tuple[object, ...], list[Sighting]] = defaultdict(list)
    for each in sightings:
        line = next(line for line in each.lines if line[1] == direction)
        lines[line, each.printed.shape, each.time].append(each)
    for alike in lines.values():
        shared = {label for each in alike if each.side is not None for label in each.labels}
        both = [each for each in alike if not any(map(_is_no_group, set(each.labels) - shared))]
        if len(both) == 2 and (both[0].side is None) != (both[1].side is None):
            named, other = sorted(both, key=lambda each: each.side is None)
            if not terms(" ".join(other.labels)) & INERT:
                other = replace(other, labels=named.labels, stub=named.stub)
                yield Pair((other, named) if named.side else (named, other), ONE_NAMED)


def _is_no_group(label: str) -> bool:
    return bool(CONTRAST.search(label) or NO_GROUP.match(label))


def _with_notes(sighting: Sighting, entry: Entry, block: Block, notes: Notes) -> Sighting:
    place = entry.printed.first.place
    cell = block.cells[place.cell].text if place and place.cell is not None else ""
    marked, general = (GLOSSED.sub("", text) for text in (notes.on(cell, *sighting.around), notes.general))
    own = notes.on(cell, *(label.text for label in entry.beside))
    return replace(sighting, around=(*sighting.around, marked, general, block.text), note=own)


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
        lines=frozenset({(index, "row", entry.row), (index, "column", entry.column)}),
        in_table=True,
    )


def _as_headed(entry: Entry) -> Entry | None:
    """What the headings say of a cell's second number. None for two kinds of thing, as under "male/female"."""
    printed = entry.printed
    headings = " ".join((entry.corner, *(label.text for label in (*entry.beside, *entry.above))))
    if printed.bracketed and printed.bracketed.is_count and MEAN_AND_SIZE.search(headings):
        return replace(entry, printed=replace(printed, size=printed.bracketed, bracketed=None))
    if printed.size and not printed.count and re.match(r"\d+ ?/", printed.text):
        if re.search(r"\byes ?/ ?no\b", headings, re.I):
            return replace(entry, printed=replace(printed, size=None))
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


def _time(labels: tuple[Label, ...], caption: str) -> Time:
    time = time_in(" ; ".join(label.text for label in labels))
    if AT_ENTRY.search(caption) and not OUTCOMES.search(caption) and not time.stage:
        return Time(baseline=True)
    stated = time_in(caption)
    if time == Time() and not stated.baseline and len(set(stated.days)) < 2:
        return replace(stated, change="change" in caption.casefold())
    return time


def _paired(first: list[Sighting], second: list[Sighting]) -> Iterator[tuple[Sighting, Sighting]]:
    if len(first) == len(second):
        yield from ((one, other) for one, other in zip(first, second, strict=True) if one.time.agrees(other.time))
        return
    partners = {_key(other): other for other in second}
    yield from ((one, partners[_key(one)]) for one in first if _key(one) in partners)


def _key(sighting: Sighting) -> tuple[frozenset[str], Time]:
    return terms(plain(" ".join(sighting.labels))), sighting.time
