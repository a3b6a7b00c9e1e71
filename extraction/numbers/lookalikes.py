"""Names that are like the outcome's, but another's: severe pain, no pain, IL-6 for IL-10, or "death or stroke"."""

import re
from itertools import pairwise

from extraction.numbers.arms import NOT
from extraction.numbers.outcomes import Outcome, has, naming
from extraction.numbers.sightings import Sighting
from extraction.numbers.times import without_times
from extraction.numbers.words import Terms, spans, stems, terms

EITHER = re.compile(
    r"\b(?:or|and)\b(?! (?:more|less|fewer|higher|lower|greater|above|below|older|younger|worse|better))"
)
ONE_OR_MORE = re.compile(r"(?:≥ ?1|at least (?:1|one)|(?:1|one) or more) (?:episodes?)?", re.I)
# With one of these, a name is that of another outcome.
QUALIFIERS = stems(
    "free mild moderate severe serious major minor early late systolic diastolic left right rest episode"
)
# In a row's label alone, these make it something else about the outcome: a history of it, or a drug for it.
ABOUT = stems(
    "history previous prior because due withdrew withdrawal discontinued leading requiring drug medication time onset "
    "grade cardiac cardiovascular cancer expected relief resolved missing unknown"
)
ABOUT_IN_WORDS = stems("not history previous prior resolved missing assumed because due")
NO_CONTRAST = stems("difference significant significantly statistically change effect")
SHORT_NAME = 3


def is_lookalike(outcome: Outcome, sighting: Sighting) -> bool:
    named = frozenset().union(*map(outcome.meant, (*sighting.labels, sighting.context)))
    unnamed = outcome.asked - named
    return bool(
        unnamed & QUALIFIERS
        or (_row_differs(outcome, sighting, unnamed) if sighting.in_table else _clause_differs(outcome, sighting))
        or outcome.is_negated(sighting)
        or _is_substituted(outcome, sighting.stub, named)
        or any(not any(map(outcome.explains, part)) for part in _parts(sighting.stub))
        or any(not any(has(named, term) for term in part) for part in _parts(outcome.name))
    )


def _row_differs(outcome: Outcome, sighting: Sighting, unnamed: Terms) -> bool:
    unasked = terms(ONE_OR_MORE.sub(" ", without_times(sighting.stub))) - outcome.known
    renumbered = all(any(map(str.isdigit, left_over)) for left_over in (unnamed, unasked))
    near = frozenset().union(*map(outcome.meant, sighting.labels))
    in_headings = any(outcome.holds(near, term) for term in outcome.specific)
    only_in_caption = outcome.specific and naming(sighting.stub) and not in_headings
    return bool(unasked & (QUALIFIERS | ABOUT) or renumbered or only_in_caption)


def _clause_differs(outcome: Outcome, sighting: Sighting) -> bool:
    clause = sighting.labels[0]
    unasked = _modifiers(outcome, clause) - outcome.known
    composites = re.findall(r"\b\w+ or \w+", clause)
    in_composite = any(len(terms(both) & outcome.specific) == 1 < len(naming(both)) for both in composites)
    return bool(unasked & (QUALIFIERS | ABOUT_IN_WORDS) or in_composite)


def _modifiers(outcome: Outcome, clause: str) -> Terms:
    """The two words before each of the outcome's own in a sentence, as in "no severe pain", and a verb after."""
    found: Terms = frozenset()
    for phrase in re.split(r"[,;:()]|\d| and ", clause):
        words = [term for term, _, _ in spans(phrase)]
        for at, word in enumerate(words):
            if word in outcome.specific and not NO_CONTRAST & (before := {*words[:at][-2:]}):
                found |= before | ({*words[at + 1 : at + 2]} & ABOUT_IN_WORDS - {NOT})
    return found


def _is_substituted(outcome: Outcome, stub: str, named: Terms) -> bool:
    """Whether two short names have different words in one place: knee pain and back pain."""
    theirs = _neighbours(stub) if len(naming(stub)) <= SHORT_NAME else {}
    return any(
        not (outcome.holds(named, ours) or outcome.explains(theirs[place]))
        for place, ours in _neighbours(outcome.name).items()
        if place in theirs
    )


def _neighbours(name: str) -> dict[tuple[str, int], str]:
    """The word before each word, and the one after it, if they name something."""
    own, pairs = naming(name), list(pairwise(term for term, _, _ in spans(name)))
    found = {(second, -1): first for first, second in pairs} | {(first, 1): second for first, second in pairs}
    return {place: word for place, word in found.items() if word in own and len(word) > 1}


def _parts(name: str) -> list[Terms]:
    parts = [own for part in EITHER.split(name) if (own := naming(part))]
    return parts if len(parts) > 1 else []
