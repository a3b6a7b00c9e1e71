"""A paragraph's statistics for the two arms."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from extraction.numbers.arms import Arms, Mention
from extraction.numbers.printed import Number, Printed, plain, statistics
from extraction.numbers.sightings import EITHER_ORDER, ONE_NAMED, Line, Pair, Sighting
from extraction.numbers.times import BEFORE, TIME, Time, is_at_entry, time_in
from screening.documents.document import Block

SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\bvs\.)(?<!\bFig\.)(?<!\bal\.)(?<!\bresp\.) (?=[A-Z])|(?<=[\d)%]\.) (?=\d)")
CONTRAST = re.compile(
    r"(?:\b(?:a?[ORH]R|(?i:ratio|difference|relative risk|CI|effect size))\b)[^\d;]{0,25}$|\b[dFβ] ?= ?$"
    r"|\b(?:[Ftr]|χ.?) ?\((?:\d+, ?)?$|\d\) ?= ?$"
)
DOSE = re.compile(r" ?-?(?:[mµμ]?g|ml)\b", re.I)
BELONGS_TO = re.compile(r"[^,;:.(]{0,40}?\b(?:in|for|with|among|of|on|receiving|given|after|to) (?:[\w-]+ ){0,4}| ")
VERSUS = re.compile(r"[^\d;]{0,25}\b(?:(?P<clear>vs?|versus|compared (?:with|to)|against)|and)\b\.? ?(?:[\w=]+ ){0,2}")
IN_A_LIST = re.compile(r"(?: [\w/]+)?(?:,|,? and) ")
AGES = re.compile(r"\b(?:mean|median|average) ages?\b", re.I)
IN_BOTH = re.compile(r"\S* in (?:each|both) (?:\w+ )?(?:group|arm)")
UP_TO = re.compile(r"[^,;.]{0,30}\bto \W?\d")
# In "Compared with B, A gave less (9 vs 12)", the numbers do not follow the order of the names.
SET_AGAINST = re.compile(r"(?:compared (?:with|to)|comparison (?:with|to)|relative to) (?:\w+ ){0,3}$", re.I)
BETWEEN_NAMES = re.compile(r",? (?:and|or) |, ")
# Anything longer is a list or a broken table, in which everything would be compared with everything.
LONGEST_SENTENCE = 1_500
NEITHER_NAMED = "The sentence does not say which arm is which."


def sentences(text: str) -> Iterator[tuple[int, int]]:
    for start, end in pairwise([0, *(end.end() for end in SENTENCE_END.finditer(text)), len(text)]):
        yield from pairwise([*range(start, end, LONGEST_SENTENCE), end])


def read_prose(block: Block, index: int, arms: Arms) -> tuple[list[Sighting], list[Pair]]:
    text = plain(block.text)
    printed = list(statistics(text, index))
    named = arms.mentions(text) if printed else []
    sightings: list[Sighting] = []
    pairs: list[Pair] = []
    lone: list[Sighting] = []
    at_entry = time_in(block.section.rpartition(" / ")[2]).baseline
    for start, end in sentences(text):
        mentions = [each for each in named if start <= each.start < end]
        results = [each for each in printed if start <= each.start < end and _is_result(each, text, mentions)]
        sentence = block.text[start:end].strip()
        # A sentence with no time goes on about that of the one before.
        time = time_in(sentence)
        at_entry = is_at_entry(sentence) or bool(AGES.search(sentence)) or (at_entry and time == Time())
        time = Time(baseline=True) if at_entry and not time.stage else time
        lines = frozenset({Line(index, "paragraph")})
        seen = Sighting(Printed(Number(0)), labels=(sentence,), context=sentence, around=(sentence,), lines=lines)
        sightings += [replace(seen, printed=each, size=each.size) for each in results]
        results = [each for each in results if not _is_starting_point(each, text)]
        found, listed = _found(results, mentions, text[:end], sentence, arms)
        done = start
        for first, second, doubt in sorted(found, key=lambda pair: pair[0].start):
            opens, closes = min(first.start, second.start), max(first.end, second.end)
            clause = text[done if done <= opens else start : closes if len(found) > 1 else end]
            label = _without_arms(clause, arms)
            about = replace(seen, labels=(label,), around=(clause, sentence), time=_time(clause, time))
            if doubt == ONE_NAMED and BEFORE.search(clause):
                doubt = NEITHER_NAMED  # It may be that arm before and after.
            pairs.append(Pair((_of(about, first, 0), _of(about, second, 1)), doubt, first in listed))
            done = closes
        sides = {each.side for each in mentions} if not found else set()
        about = replace(seen, time=_time(sentence, time))
        own = [_of(about, each, min(sides)) for each in results if len(sides) == 1 and each.shape != "bare"]
        pairs += _across_sentences(lone, own)
        lone = own
    return sightings, pairs


def _of(about: Sighting, printed: Printed, side: int) -> Sighting:
    return replace(about, printed=printed, side=side, size=printed.size)


def _without_arms(clause: str, arms: Arms) -> str:
    """A word of an arm's name is no sign of the outcome."""
    for each in reversed(arms.mentions(clause)):
        clause = f"{clause[: each.start]};{clause[each.end :]}"
    return clause


def _time(clause: str, of_sentence: Time) -> Time:
    time = time_in(clause)
    inherits = time == Time() or (of_sentence.baseline and AGES.search(clause))
    return replace(of_sentence if inherits else time, change="change" in clause.casefold())


def _is_starting_point(printed: Printed, text: str) -> bool:
    """As in "fell from 5.1 ± 1.2 to 2.4 ± 1.1"."""
    return text.endswith("from ", 0, printed.start) and bool(UP_TO.match(text, printed.end))


def _found(
    results: list[Printed], mentions: list[Mention], text: str, sentence: str, arms: Arms
) -> tuple[list[tuple[Printed, Printed, str]], list[Printed]]:
    """The pairs in the text's last sentence, each with any doubt of its arms, and the results that are in a list."""
    found: list[tuple[Printed, Printed, str]] = []
    listed: list[Printed] = []
    for shape in dict.fromkeys(each.shape for each in results):
        alike = [each for each in results if each.shape == shape]
        in_order = _respectively(alike, text[alike[-1].end :], arms)
        found += [(*in_order, "")] if in_order else _pairs(alike, mentions, text)
        listed += alike if not in_order and _is_listed(alike, sentence, text) else []
    # One count may have its percentage and the other none.
    if not found and sorted(each.shape for each in results) == ["bare", "share"]:
        found += _pairs(results, mentions, text)
    if not found:
        found += [(each, each, "") for each in results if each.shape == "spread" and IN_BOTH.match(text, each.end)]
    return found, listed


def _across_sentences(before: list[Sighting], after: list[Sighting]) -> Iterator[Pair]:
    """From "With A, it was 12/40. With B, it was 9/38"."""
    shapes = [[each.printed.shape for each in sentence] for sentence in (before, after)]
    if before and shapes[0] == shapes[1] and before[0].side != after[0].side and before[0].time.agrees(after[0].time):
        for one, other in zip(before, after, strict=True):
            yield Pair((other, one) if one.side else (one, other), listed=len(before) > 1)


def _respectively(alike: list[Printed], rest: str, arms: Arms) -> tuple[Printed, Printed] | None:
    """From "9, 6 and 15 in groups A, B and C, respectively"."""
    named, found, _ = rest.partition("respectively")
    names = BETWEEN_NAMES.split(named.strip(", ("))
    if not (found and len(names) == len(alike) > 2):
        return None
    sides = [[arms.fit(name)[side] for name in names] for side in (0, 1)]
    if any(side.count(max(side)) > 1 for side in sides):
        return None
    first, second = (alike[side.index(max(side))] for side in sides)
    return first, second


def _is_listed(alike: list[Printed], sentence: str, text: str) -> bool:
    joined = any(IN_A_LIST.fullmatch(text, one.end, other.start) for one, other in pairwise(alike))
    return len(alike) > 2 and (joined or "respectively" in sentence)


def _is_result(printed: Printed, text: str, mentions: list[Mention]) -> bool:
    if CONTRAST.search(text, max(printed.start - 45, 0), printed.start):
        return False
    if any(each.start <= printed.start < each.end for each in mentions):
        return False
    return printed.shape != "bare" or not (TIME.match(text, printed.start) or DOSE.match(text, printed.end))


def _pairs(results: list[Printed], mentions: list[Mention], text: str) -> Iterator[tuple[Printed, Printed, str]]:
    """From "12 with A and 9 with B", from "A, 12; B, 9", or else from "A and B (12 vs 9)"."""
    against = len({each.side for each in mentions}) == 2 and SET_AGAINST.search(
        text, max(mentions[0].start - 60, 0), mentions[0].start
    )
    after = [_named_after(each, results, mentions, text) for each in results]
    before = [_named_before(each, results, mentions) for each in results]
    sides = max(after, before, key=lambda sides: min(sides.count(0), sides.count(1)))
    if 0 in sides and 1 in sides:
        first, second = ([each for each, own in zip(results, sides, strict=True) if own == side] for side in (0, 1))
        # With several comparisons in a sentence, each has a control of its own.
        if len(first) == 1:
            second = [min(second, key=lambda each: abs(each.start - first[0].end))]
        if len(first) == len(second):
            yield from ((one, other, "") for one, other in zip(first, second, strict=True))
        results = [each for each, side in zip(results, sides, strict=True) if side is None]
    order = list(dict.fromkeys(each.side for each in mentions))
    taken = None
    for one, other in pairwise(results):
        joined = VERSUS.fullmatch(text, one.end, other.start)
        if joined and one is not taken and (joined["clear"] or len(order) == 2):
            taken, doubt = other, EITHER_ORDER if against else (NEITHER_NAMED, ONE_NAMED, "")[len(order)]
            yield (other, one, doubt) if order == [0, 1][:: 1 if against else -1] else (one, other, doubt)


def _named_after(printed: Printed, results: list[Printed], mentions: list[Mention], text: str) -> int | None:
    limit = next((each.start for each in results if each.start > printed.start), len(text))
    mention = next((each for each in mentions if printed.end <= each.start < limit), None)
    return mention.side if mention and BELONGS_TO.fullmatch(text[printed.end : mention.start].lstrip(")]")) else None


def _named_before(printed: Printed, results: list[Printed], mentions: list[Mention]) -> int | None:
    limit = max((each.end for each in results if each.start < printed.start), default=0)
    return next((each.side for each in reversed(mentions) if limit <= each.start < printed.start), None)
