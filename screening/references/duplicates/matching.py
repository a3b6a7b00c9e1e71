"""From many references to clusters of sure duplicates, and the pairs that a person should look at."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..reference import Reference
from .clusters import Clusters
from .judging import Match, judge
from .keys import Key, key_of
from .likeness import alike
from .merging import details, fullest

__all__ = ["Matches", "Pair", "among", "details", "find", "fullest"]

# Records are compared only if they share one of these, and then only with their nearest few in order of title and
# citation. So the work per record is bounded, however many have one title or one DOI.
_Blocks = tuple[Callable[[Key], Hashable], ...]
_TELLING: _Blocks = (
    lambda key: key.pmid,
    lambda key: key.doi,
    lambda key: key.abstract[:50],
    lambda key: key.page and key.authors and (key.page, key.year, key.authors.partition(" ")[0]),
)
# Many papers share these by chance, so the titles must be alike too.
_LOOSE: _Blocks = (
    lambda key: key.title[:20],
    lambda key: key.title[-20:],
    lambda key: key.page and (key.page, key.volume or key.year),
    lambda key: key.authors and (key.year, key.authors.partition(" ")[0]),
)
_NEAREST = 10
_MOST_PAIRS = 3


class Pair(NamedTuple):
    first: int
    second: int
    reason: str


@dataclass
class Matches:
    """By position. A pair names the first record of each cluster."""

    clusters: list[list[int]]
    unsure: list[Pair]


def find(references: Iterable[Reference]) -> Matches:
    return among([key_of(reference) for reference in references])


def among(keys: list[Key], *, known: int = 0) -> Matches:
    """The first `known` references count as different papers, since a person may have said so.

    No two of them share a cluster or a pair, and a later one that matches two of them equally well joins neither.
    """
    found: dict[Match, list[Pair]] = defaultdict(list)
    for first, second in _candidates(keys, known):
        match, reason = judge(keys[first], keys[second])
        if match:
            found[match].append(Pair(first, second, reason))
    clusters = Clusters(keys, known)
    unsure = []
    for match in (Match.IDENTICAL, Match.PINNED, Match.FITS):
        torn = clusters.torn(pair[:2] for pair in found[match])
        for first, second, _ in found[match]:
            if first in torn or second in torn or not clusters.join(first, second):
                unsure.append(Pair(first, second, "They match, but one also matches a record that the other does not."))
    return Matches(clusters.listed(), _shortlist(unsure + found[Match.UNSURE], clusters))


def _candidates(keys: list[Key], known: int) -> Iterator[tuple[int, int]]:
    order = sorted(range(len(keys)), key=keys.__getitem__)
    pairs: set[int] = set()
    titles = [key.title for key in keys]
    for block_of in _TELLING + _LOOSE:
        telling = block_of in _TELLING
        nearest: dict[Hashable, tuple[int, ...]] = {}
        blocks = list(map(block_of, keys))
        for at in order:
            if block := blocks[at]:
                members = nearest.get(block, ())
                for other in members:
                    if (at >= known or other >= known) and (telling or alike(titles[at], titles[other])):
                        pairs.add(min(at, other) * len(keys) + max(at, other))
                nearest[block] = (*members[1 - _NEAREST :], at)
    return (divmod(pair, len(keys)) for pair in sorted(pairs))


def _shortlist(pairs: list[Pair], clusters: Clusters) -> list[Pair]:
    """One pair for any two clusters, and only a few for each."""
    listed: dict[int, dict[int, str]] = defaultdict(dict)
    for first, second, reason in pairs:
        first, second = sorted((clusters.first(first), clusters.first(second)))
        if first != second and second >= clusters.known and len(listed[second]) < _MOST_PAIRS:
            listed[second].setdefault(first, reason)
    return sorted(Pair(first, second, reason) for second, firsts in listed.items() for first, reason in firsts.items())
