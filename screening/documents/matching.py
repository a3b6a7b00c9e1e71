"""Which record a full text belongs to."""

import re
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from rapidfuzz import fuzz

from screening.documents.document import Document
from screening.references.cleaning import words_in

Id = TypeVar("Id")

# Similarities run from 0 to 100.
SAME_TITLE = 95
CLEAR_LEAD = 4
UNRELATED = 60
SHORTEST_TITLE = 20
# Sister reports differ in little else: "at 2 years", "part II".
NUMBERING = re.compile(r"\d+|\b(?:i{1,3}|iv|one|two|three|four|five|six|ten|twelve)\b")


class _Candidate(NamedTuple, Generic[Id]):
    id: Id
    doi: str
    title: str


def match(document: Document, candidates: Iterable[tuple[Id, str, str]]) -> Id | None:
    """The id of the one (id, DOI, title) that it is. None if there is none, or more than one that it could be."""
    doi, title = document.doi.casefold(), _words(document.title)
    named = [_Candidate(key, own.casefold(), _words(name)) for key, own, name in candidates]
    scored = sorted(((fuzz.ratio(title, each.title), each) for each in named), key=lambda pair: -pair[0])
    cited = [(score, each) for score, each in scored if doi and each.doi == doi]
    if len(cited) == 1:
        [(score, only)] = cited
        # The first DOI on a page can be that of another article, such as the one that a letter discusses.
        return None if title and score < UNRELATED and scored[0][0] >= SAME_TITLE else only.id
    # The abstracts of a conference share one DOI.
    pool = cited or scored
    if not pool or len(title) < SHORTEST_TITLE:
        return None
    score, best = pool[0]
    alone = len(pool) == 1 or score - pool[1][0] >= CLEAR_LEAD
    agrees = (best.doi in (doi, "") or not doi) and NUMBERING.findall(title) == NUMBERING.findall(best.title)
    return best.id if score >= SAME_TITLE and alone and agrees else None


def _words(title: str) -> str:
    return " ".join(words_in(title))
