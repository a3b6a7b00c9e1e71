"""How often two reviewers, or a reviewer and the AI, voted alike."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations

from screening.models import Decision, Member, Mode, User
from screening.queue.blinding import visible
from screening.queue.settling import KEPT


@dataclass(frozen=True)
class Agreement:
    one: str
    other: str  # Blank for the AI.
    table: Counter[tuple[bool, bool]]  # By whether each voted to exclude.

    @property
    def records(self) -> int:
        return self.table.total()

    @property
    def share(self) -> float:
        return (self.table[True, True] + self.table[False, False]) / self.records

    @property
    def kappa(self) -> float | None:
        """Cohen's. None while both have only ever given the same one answer."""
        one = (self.table[True, True] + self.table[True, False]) / self.records
        other = (self.table[True, True] + self.table[False, True]) / self.records
        chance = one * other + (1 - one) * (1 - other)
        return (self.share - chance) / (1 - chance) if chance < 1 else None


def agreements(member: Member, stage: str) -> list[Agreement]:
    """On each person's first vote that was not undone. Between people, only votes cast blind count."""
    votes = visible(member).not_undone().filter(stage=stage, imported=False, bulk=None, overrules=[])
    rows = votes.exclude(choice=Decision.Choice.UNRETRIEVED).values_list(KEPT, "reviewer", "choice", "mode", "ai_vote")
    first = {row[:2]: row for row in rows.order_by("-pk")}
    tables: defaultdict[tuple[int, int], Counter[tuple[bool, bool]]] = defaultdict(Counter)
    blind, dual = defaultdict(list), Mode.DUAL.value
    for record, reviewer, choice, mode, ai_vote in first.values():
        if ai_vote:
            tables[reviewer, 0][choice == "exclude", ai_vote == "exclude"] += 1
        if mode == dual:
            blind[record].append((reviewer, choice == "exclude"))
    for voters in blind.values():
        for (one, excludes), (other, also) in combinations(sorted(voters), 2):
            tables[one, other][excludes, also] += 1
    names = dict(User.objects.filter(pk__in={pk for pair in tables for pk in pair}).values_list("pk", "name"))
    found = [Agreement(names[one], names.get(other, ""), table) for (one, other), table in tables.items()]
    return sorted(found, key=lambda each: (not each.other, each.one, each.other))
