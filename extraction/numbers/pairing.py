"""Which of a table's statistics are the two arms' for one result. The arms run `across` if they are its columns."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from extraction.numbers.arms import FILLER, INERT, Arms
from extraction.numbers.entries import Entry
from extraction.numbers.printed import plain
from extraction.numbers.sightings import ONE_NAMED, Line, Pair, Sighting
from extraction.numbers.times import Time
from extraction.numbers.words import terms

CONTRAST = re.compile(r"\b(?:vs|versus|ratio|between|OR|RR|HR|(?<!mean )(?:effect size|diff\w*))\b|\bp\W*val", re.I)
NO_GROUP = re.compile(r"\W*(?:total|overall|all\b|both|whole|(?:t|z|F|d|χ.?)(?:\W+(?:value|test))?\W*$)", re.I)
# Another label names the arm almost as well.
CLOSE = 0.08


def arm_labels(found: list[Entry], arms: Arms) -> tuple[bool, dict[str, int], str]:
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


def paired(sightings: list[Sighting], across: bool) -> Iterator[tuple[Sighting, Sighting]]:
    lines: dict[Line, tuple[list[Sighting], list[Sighting]]] = defaultdict(lambda: ([], []))
    for each in sightings:
        if each.side is not None:
            lines[_line(each, across)][each.side].append(each)
    for first, second in lines.values():
        if len(first) == len(second):
            yield from ((one, other) for one, other in zip(first, second, strict=True) if one.time.agrees(other.time))
        else:
            partners = {_key(other): other for other in second}
            yield from ((one, partners[_key(one)]) for one in first if _key(one) in partners)


def by_elimination(sightings: list[Sighting], across: bool) -> Iterator[Pair]:
    """Where a table names just one of the arms, and has just one other group."""
    lines: dict[tuple[object, ...], list[Sighting]] = defaultdict(list)
    for each in sightings:
        lines[_line(each, across), each.printed.shape, each.time].append(each)
    for alike in lines.values():
        shared = {label for each in alike if each.side is not None for label in each.labels}
        both = [each for each in alike if not any(map(_is_no_group, set(each.labels) - shared))]
        if len(both) == 2 and (both[0].side is None) != (both[1].side is None):
            named, other = sorted(both, key=lambda each: each.side is None)
            if not terms(" ".join(other.labels)) & INERT:
                other = replace(other, labels=named.labels, stub=named.stub)
                yield Pair((other, named) if named.side else (named, other), ONE_NAMED)


def _line(sighting: Sighting, across: bool) -> Line:
    return next(line for line in sighting.lines if line.kind == ("row" if across else "column"))


def _is_no_group(label: str) -> bool:
    return bool(CONTRAST.search(label) or NO_GROUP.match(label))


def _key(sighting: Sighting) -> tuple[frozenset[str], Time]:
    return terms(plain(" ".join(sighting.labels))), sighting.time
