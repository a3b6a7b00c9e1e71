"""Joining matched records, so that no cluster holds two that conflict."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, islice

from .judging import compatible
from .keys import Key

# How many differing records of a cluster, or differing matches of a record, are checked. Real ones have a handful.
_CHECKED = 12


class Clusters:
    """Each is known by its first record."""

    def __init__(self, keys: list[Key], known: int) -> None:
        self.keys, self.known = keys, known
        self.parents = list(range(len(keys)))
        self.variants: dict[int, dict[Key, None]] = {}

    def first(self, at: int) -> int:
        while self.parents[at] != at:
            self.parents[at] = self.parents[self.parents[at]]
            at = self.parents[at]
        return at

    def join(self, one: int, other: int) -> bool:
        first, second = sorted((self.first(one), self.first(other)))
        if first == second:
            return True
        if self._conflict(first, second):
            return False
        self.variants[first] = dict.fromkeys(islice(self._variants(first) | self._variants(second), _CHECKED))
        self.variants.pop(second, None)
        self.parents[second] = first
        return True

    def torn(self, pairs: Iterable[tuple[int, int]]) -> set[int]:
        """The records whose cluster matches two that conflict, so that joining either would be a guess."""
        matches: dict[int, dict[int, None]] = defaultdict(dict)
        records = set()
        for one, other in pairs:
            records |= {one, other}
            first, second = self.first(one), self.first(other)
            if first != second:
                matches[first][second] = matches[second][first] = None
        torn = {
            first
            for first, others in matches.items()
            if any(self._conflict(*two) for two in combinations(islice(others, _CHECKED), 2))
        }
        return {at for at in records if self.first(at) in torn}

    def listed(self) -> list[list[int]]:
        members = defaultdict(list)
        for at in range(len(self.keys)):
            if (first := self.first(at)) in self.variants:
                members[first].append(at)
        return list(members.values())

    def _variants(self, first: int) -> dict[Key, None]:
        return self.variants.get(first) or {self.keys[first]: None}

    def _conflict(self, first: int, second: int) -> bool:
        if max(first, second) < self.known:
            return True
        return any(a != b and not compatible(a, b) for a in self._variants(first) for b in self._variants(second))
