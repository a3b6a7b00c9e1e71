"""Which arm a label or a passage names. Side 0 is the intervention and side 1 the comparator."""

import math
import re
from dataclasses import dataclass
from itertools import permutations

from extraction.numbers.printed import plain
from extraction.numbers.results import Question
from extraction.numbers.times import time_in, without_times
from extraction.numbers.words import Terms, initialisms, spans, spelled_out, stem, stems, terms

FILLER = stems(
    "group arm patient participant subject received receiving treated given n mean sd se ci median total number "
    "mg kg ml g day daily dose cohort condition alone only"
)
NOT = stem("not")
ROLES = (
    stems("intervention treatment experimental active study test case observation"),
    stems("control placebo sham usual standard conventional comparison comparator waitlist routine untreated"),
)
NOT_RANDOMISED = stems("healthy historical")
INERT = stems("placebo sham waitlist untreated")
# Too common in prose to name an arm, unless "group" or the like follows.
EVERYDAY = stems("treatment active study test case observation standard comparison routine care therapy program no")
GROUP = re.compile(r"[- ]?(?:group|arm|participant|subject|patient|care)", re.I)
INITIALS = {
    name: side
    for side, names in enumerate(("I IG EG TG INT EXP", "C CG CON CONT CTL CTR CTRL PLA PBO"))
    for name in names.split()
}
CODE = r"(?:[Gg]roups? (?:I{1,3}|IV|[A-Z]|\d)|\bG\d)\b"
LETTER = re.compile(r"(?:[Gg]roup[- ]?)?([A-Z])(?: [Gg]roup)?")
# With one of these, a label names a combination.
ADDED = re.compile(r"(?:\+|\bplus\b|combined with)(.*)", re.I)
ASIDE = r"(?: ?\([nN] ?= ?\d+\))?"
DEFINITIONS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<code>{CODE}){ASIDE}(?: ?[,:=(]| (?:\w+ )?(?:received|underwent|were given|was given|(?:was|were) "
        rf"treated with)) ?(?P<name>(?:(?!{CODE}|\. )[^;)]){{3,70}})",
        rf"(?P<name>(?:(?!\b(?:or|and)\b)[^;.,:()]){{3,60}})(?:\([^()]{{1,20}}\) ?)?\((?P<code>{CODE})",
    )
]


@dataclass(frozen=True, slots=True)
class Mention:
    side: int
    start: int
    end: int


class Arms:
    def __init__(self, question: Question, texts: list[str], glossary: dict[str, Terms]) -> None:
        names = (question.intervention, question.comparator)
        self._glossary = glossary
        self._short = [initialisms(f"{name} group") for name in names]
        self._terms = [spelled_out(name, glossary) - FILLER for name in names]
        self._outcome = terms(question.outcome)
        first, second = (terms(without_times(name)) - FILLER for name in names)
        self.timed = time_in(names[0]) != time_in(names[1]) and (first <= second or second <= first)
        self._fits: dict[str, tuple[float, float]] = {}
        self._initials = [{word[0].upper() for word in own - other} for own, other in permutations(self._terms)]
        self._roles = self._assign_roles()
        self._learn_codes(texts)

    def fit(self, label: str) -> tuple[float, float]:
        """How well a label names each arm, from 0. It is 0 for the arm that it names less well."""
        if label not in self._fits:
            first, second = self._fit(label, 0), self._fit(label, 1)
            self._fits[label] = (first if first > second else 0, second if second > first else 0)
        return self._fits[label]

    def fit_phrase(self, phrase: str) -> tuple[float, float]:
        """As `fit`, for words from a sentence, which must do more than share an everyday word with the arm."""
        return self.fit(phrase) if self.mentions(phrase) else (0, 0)

    def is_unlike(self, label: str, side: int) -> bool:
        """Whether it names the arm with something more, as "Zinc + exercise" does for zinc, or healthy controls."""
        added = "".join(ADDED.findall(self.name_in(label)))
        meant = spelled_out(added, self._short[side] | self._glossary)
        more = any(map(str.isalpha, terms(added) - FILLER - ROLES[1])) and not meant & self._terms[side]
        return more or bool(terms(label) & NOT_RANDOMISED - self._terms[side])

    def are_assumed(self, labels: tuple[str, ...]) -> bool:
        """Whether two active arms were told apart only as "Treatment" and "Control"."""
        generic = ROLES[0] | ROLES[1] | FILLER | stems(" ".join(INITIALS))
        written = [terms(label) for label in labels]
        return not any(self._passive) and all(own and own <= generic - self._terms[0] for own in written)

    def name_in(self, label: str) -> str:
        """A heading without its time point, unless that is how the arms differ, as a 5-day and a 10-day course do."""
        return label if self.timed else without_times(label)

    def side(self, label: str) -> int | None:
        return next((side for side, fit in enumerate(self.fit(label)) if fit), None)

    def mentions(self, text: str) -> list[Mention]:
        """Runs of the arms' own words."""
        known = self._terms[0].union(self._terms[1], *self._roles) | {NOT}
        short = self._short[0].keys() | self._short[1].keys()
        text = plain(text)
        runs: list[tuple[int, int]] = []
        for term, start, end in spans(text):
            if term in known or (term in short and text[start:end].isupper()):
                joined = runs and text[runs[-1][1] : start] in (" ", "-", "/", "+", " + ", " plus ", "")
                runs.append((runs.pop()[0] if joined else start, end))
        return [
            Mention(side, start, end)
            for start, end in runs
            if self._stands_out(text, start, end) and (side := self.side(text[start:end])) is not None
        ]

    def _stands_out(self, text: str, start: int, end: int) -> bool:
        words = {term for term in terms(text[start:end]) if not term[0].isdigit()}
        return bool(words - EVERYDAY - self._outcome or (words - {NOT} and GROUP.match(text, end)))

    def _fit(self, label: str, side: int) -> float:
        own, other = self._terms[side], self._terms[1 - side]
        written = terms(label) - (FILLER - ROLES[0])
        short = re.sub(r"\(.*", "", label).strip(" .")
        if (initial := INITIALS.get(short.upper())) is not None and not written & (own | other):
            return 0.5 if self._is_control(side) == bool(initial) else 0
        if letter := LETTER.fullmatch(short):
            if (code := terms(f"Group {letter[1]}")) <= own | other:
                written, label = code, f"Group {letter[1]}"
            elif letter[1] not in "ABCDEI":
                # "Group K" is ketamine's, whereas the first letters may just count the groups.
                return 0.45 if letter[1] in self._initials[side] - self._initials[1 - side] else 0
        meant = spelled_out(label, self._short[side] | self._glossary) - FILLER
        shared = meant & own
        # "No cooling" does not name "cooling".
        if not written or (NOT in written and NOT not in own and written & (own | ROLES[0])):
            return 0.5 if written and self._is_control(side) and not shared - ROLES[0] else 0
        if NOT in written and written & other and self._is_control(side):
            return 0.5
        by_role = 0.5 if written & self._roles[side] else 0
        if not shared - {NOT}:
            return by_role / math.sqrt(len(written))
        explained = {term for term in written if term in own or term in self._short[side] or term in self._glossary}
        precision = len(explained | (written & self._roles[side])) / len(written)
        return (precision + len(shared) / len(own)) / 2 + (0.3 if shared - other else 0) + by_role / 5

    def _is_control(self, side: int) -> bool:
        return self._roles[side] is not ROLES[0]

    def _assign_roles(self) -> tuple[Terms, Terms]:
        """A comparator is the "control", unless the question says that the intervention is."""
        inactive = [bool(own & stems("control placebo sham")) for own in self._terms]
        self._passive = [bool(own & (ROLES[1] | {NOT})) for own in self._terms]
        if [True, False] in (inactive, self._passive):
            return ROLES[1], ROLES[0]
        # An active comparator may be called the control, but a placebo is a third arm.
        return ROLES if self._passive[1] else (ROLES[0], ROLES[1] - INERT)

    def _learn_codes(self, texts: list[str]) -> None:
        """From "Group K, ketamine" and "ketamine (group K)"."""
        best: list[tuple[float, Terms]] = [(0.45, frozenset())] * 2
        for match in (match for text in texts for pattern in DEFINITIONS for match in pattern.finditer(plain(text))):
            for side, fit in enumerate(self.fit(match["name"])):
                if fit > best[side][0]:
                    best[side] = fit, terms(match["code"])
        for side, (_, code) in enumerate(best):
            if not any(term.startswith("group ") for term in self._terms[side]) and code != best[1 - side][1]:
                self._terms[side] |= code
        self._fits.clear()
