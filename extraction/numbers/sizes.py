"""The group sizes that a document states for each arm."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from extraction.numbers.arithmetic import is_share
from extraction.numbers.arms import Arms
from extraction.numbers.in_prose import sentences
from extraction.numbers.printed import IN_WORDS, WHOLE, Number, Printed, matched, plain
from extraction.numbers.sightings import Pair, Sighting
from screening.documents.document import Block, Document

COUNT = rf"(?<![\w.,/-])(?P<size>{WHOLE}|{IN_WORDS})"
PEOPLE = (
    r"(?:patient|participant|subject|wom[ae]n|m[ae]n|child|infant|adult|student|volunteer|case|people|person"
    r"|individual|mother|adolescent|neonate|newborn|animal|rat|eye)(?:s|ren)?\b"
)
NAME = r"(?P<name>(?:(?!\b(?:and|or|versus|vs|while|whereas)\b)(?:[^,;:.()\[\]]|\.\d)){2,70}(?:\([^()=]{1,20}\))?)"
SHARE = r"(?: [(\[][\d.]+ ?%[)\]])?"
ANYWHERE = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\b{NAME} ?[(\[,;:] ?(?:(?P<short>[^()=;,%]{{1,20}})[,;] ?)?n ?= ?{COUNT}(?!/|[ ,;(\[]+[\d.]+ ?%)",
        rf"\b{NAME} ?\({COUNT} {PEOPLE}\)",
        rf"\b{NAME},? (?:consisted of|comprised|included|contained|had(?= \S+ {PEOPLE})) {COUNT}",
        rf"\bn ?= ?{COUNT}\)? (?:in|for) {NAME}",
        rf"\bof (?:the )?{COUNT} {PEOPLE}{SHARE} (?:in|receiving|assigned to|treated with) {NAME}",
        rf"{COUNT} {PEOPLE} (?:were )?(?:treated with|received|underwent) {NAME}",
    )
]
AT_ENROLMENT = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{COUNT}{SHARE}(?: {PEOPLE})?{SHARE}(?: (?:were|was))?(?: randomly)?"
        rf" (?:(?:allocated|assigned|randomi[sz]ed|included|enrolled) )?(?:to|in|into|received) {NAME}",
        rf"(?:\(|, |and ){COUNT} (?P<name>[^\W\d][\w -]{{1,25}}?)(?=\)|,| and )",
        rf"\b(?P<name>[\w-]{{1,40}} (?:group|arm))(?::| of) {COUNT}(?! ?%)",
        rf"(?:\(|[,;] )(?P<name>[^\W\d][\w -]{{1,25}}?)(?::| ?=) ?{COUNT}(?=[,;)])",
    )
]
ANALYSIS = re.compile(
    r"analy[sz]ed|evalua(?:ted|ble)|completed|(?:included in|available for) (?:\S+ ){0,3}analys", re.I
)
ENROLMENT = re.compile(
    rf"randomi[sz]|randomly|allocat|assign|enrol|recruit|divided|participated|{ANALYSIS.pattern}", re.I
)
EACH = re.compile(
    rf"{COUNT}(?: {PEOPLE})?(?: (?:were )?(?:in|for|to))? (?:each|per) (?:\w+ )?(?:group|arm)"
    rf"|\bn ?= ?{COUNT.replace('size', 'per')}(?: each|/ ?group)"
    rf"|\beach (?:group|arm) (?:had|of|comprised|consisted of|included) {COUNT.replace('size', 'had')}(?= {PEOPLE})"
    rf"|(?:two|three|four|equal|\d) groups (?:of |\(n ?= ?){COUNT.replace('size', 'all')}(?! ?[%,] ?\d| and)",
    re.I,
)
IN_ORDER = re.compile(
    rf"(?:\b(?:were|had|included|comprised) |\(n ?= ?)({WHOLE}) and (?:n ?= ?)?({WHOLE})"
    rf"(?: {PEOPLE}[^\d]*|\)?,? )respectively"
)
LEFT_OUT = re.compile(
    r"(?:excluded from|not included in|omitted from) (?:\w+ ){0,3}analys"
    r"|(?:returned|sent back|completed) (?:by|in) (?:n ?= ?)?\d",
    re.I,
)
ALL_KEPT = re.compile(r"intent(?:ion)?.to.treat|imput|carried forward", re.I)
CLUE = re.compile(rf"n ?=|{PEOPLE}|group", re.I)
ANY_COUNT = re.compile(COUNT, re.I)
# A table of results heads its columns with those analysed, whereas the text often tells of those enrolled.
IN_RESULTS, AT_BASELINE, IN_WORDS_ONLY = 3, 2, 1


class Sizes:
    def __init__(self, document: Document, arms: Arms, sightings: list[Sighting], pairs: list[Pair]) -> None:
        self._document, self._arms = document, arms
        self._votes: tuple[Counter[float], Counter[float]] = Counter(), Counter()
        self._first: dict[tuple[int, float], Number] = {}
        self._in_block: dict[tuple[int, int], list[Number]] = {}
        self._analysed: set[tuple[int, float]] = set()
        texts = [block.text for block in document.blocks]
        self._shrank = any(map(LEFT_OUT.search, texts)) and not any(map(ALL_KEPT.search, texts))
        tabled: dict[tuple[int, float, int], Sighting] = {}
        for each in [*sightings, *(arm for pair in pairs if not pair.doubt for arm in pair.arms)]:
            if each.side is not None and each.size:
                tabled.setdefault((each.side, each.size.value, each.block), each)
        for (side, _, _), each in tabled.items():
            headed = each.size and each.size.place and each.size.place.cell is not None and not each.printed.size
            self._add(side, each.size, (AT_BASELINE if each.time.baseline else IN_RESULTS) if headed else IN_WORDS_ONLY)
        for index, block in enumerate(document.blocks):
            for side, size, votes in _stated(block, index, arms):
                self._add(side, size, votes)
                if block.kind == "table":
                    self._in_block.setdefault((index, side), []).append(size)

        for side in (0, 1):
            if not self._votes[side]:
                self._add(side, _implied([each.printed for each in sightings if each.side == side]), IN_WORDS_ONLY)
        # A sentence about one arm may well give the total of both.
        totals = {first + second for first in self._votes[0] for second in self._votes[1]}
        for side, total in product((0, 1), totals):
            if not any(key[:2] == (side, total) for key in tabled):
                self._votes[side].pop(total, None)

    def of(self, side: int) -> list[Number]:
        """The likeliest first. Those far below the largest are subgroups', and one arm's alone another group's."""
        votes = self._votes[side] if all(self._votes) else Counter()
        whole = max((value for value in votes if votes[value] >= AT_BASELINE), default=0)
        ranked = sorted(votes, key=lambda value: (value > whole / 2, votes[value], value), reverse=True)
        return [self._first[side, value] for value in ranked if votes[value] > 1 or value > max(votes) / 2]

    def largest(self, side: int) -> float:
        return max(self._votes[side], default=0)

    def is_contested(self, side: int, size: float) -> bool:
        """Whether more speaks for another size, or people were left out and this one may still count them."""
        stated = self.of(side)
        return bool(stated and stated[0].value != size) or (self._shrank and (side, size) not in self._analysed)

    def in_caption(self, block: int, side: int) -> Number | None:
        sizes = self._in_block.get((block, side), [])
        return sizes[0] if len(sizes) == 1 else None

    def outvoted(self, side: int, size: float) -> bool:
        """Whether the document heads the arm with another size, and at most mentions this one."""
        return self._votes[side][size] < AT_BASELINE <= max(self._votes[side].values(), default=0)

    def traced(self, side: int, offered: Number) -> Number:
        """Someone else's size, with its place if it is stated for the arm, or in a sentence on enrolment."""
        if known := self._first.get((side, offered.value)):
            return known
        for index, block in enumerate(self._document.blocks):
            text = plain(block.text)
            for start, end in sentences(text):
                counts = (matched(match, "size", index, None) for match in ANY_COUNT.finditer(text, start, end))
                found = next((count for count in counts if count.value == offered.value), None)
                if found and CLUE.search(text, start, end) and self._is_about(text[start:end], side):
                    return found
        return offered

    def _is_about(self, sentence: str, side: int) -> bool:
        return bool(ENROLMENT.search(sentence)) or any(each.side == side for each in self._arms.mentions(sentence))

    def _add(self, side: int, size: Number | None, votes: int) -> None:
        if size and size.value > 1:
            self._first.setdefault((side, size.value), size)
            self._votes[side][size.value] += votes
            if votes == IN_RESULTS:
                self._analysed.add((side, size.value))


def _implied(column: list[Printed]) -> Number | None:
    """The one size that most of an arm's counts and their percentages agree on."""
    votes: Counter[int] = Counter()
    for printed in column:
        count, percent = printed.first, printed.percent or printed.bracketed
        if percent and count.is_count and count.value and 1 <= percent.value <= 100:
            middle = round(100 * count.value / percent.value)
            votes.update(size for size in range(middle - 5, middle + 6) if is_share(count.value, size, percent))
    (size, most), (_, second) = [*votes.most_common(2), (0, 0), (0, 0)][:2]
    return Number(size) if most > max(second, 1) else None


def _stated(block: Block, index: int, arms: Arms) -> Iterator[tuple[int, Number, int]]:
    text = plain(block.text)
    for start, end in sentences(text):
        if not (CLUE.search(text, start, end) and ANY_COUNT.search(text, start, end)):
            continue
        votes = IN_RESULTS if block.cells or ANALYSIS.search(text, start, end) else IN_WORDS_ONLY
        if in_order := IN_ORDER.search(text, start, end):
            sides = list(dict.fromkeys(each.side for each in arms.mentions(text[start:end])))
            if len(sides) == 2:
                yield from ((side, matched(in_order, at + 1, index, None), votes) for at, side in enumerate(sides))
                continue
        fits = [
            (arms.fit_phrase(f"{match['name']} {match.groupdict().get('short') or ''}"), match)
            for pattern in ANYWHERE + (AT_ENROLMENT if ENROLMENT.search(text, start, end) else [])
            for match in pattern.finditer(text, start, end)
        ]
        for side in (0, 1):
            if best := max((fit[side] for fit, _ in fits), default=0):
                sizes = (matched(match, "size", index, None) for fit, match in fits if fit[side] == best)
                yield from ((side, size, votes) for size in dict.fromkeys(sizes))
        for match in EACH.finditer(text, start, end):
            size = matched(match, match.lastgroup or 0, index, None)
            yield from ((0, size, votes), (1, size, votes))
