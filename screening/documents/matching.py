"""Which record a full text belongs to."""

import re
import unicodedata
from collections.abc import Iterable
from typing import TypeVar

from rapidfuzz import fuzz

from screening.documents.document import Document

Id = TypeVar("Id")

# Similarities run from 0 to 100.
SAME_TITLE = 95
CLEAR_LEAD = 4
UNRELATED = 60
SHORTEST_TITLE = 20
# Sister reports differ in little else: "at 2 years", "part II".
NUMBERING = re.compile(r"\d+|\b(?:i{1,3}|iv|one|two|three|four|five|six|ten|twelve)\b")


def match(document: Document, candidates: Iterable[tuple[Id, str, str]]) -> Id | None:
    """The id of the one (id, DOI, title) that it is. None if there is none, or more than one that it could be."""
    doi, title = document.doi.casefold(), _words(document.title)
    scored = [(fuzz.ratio(title, _words(name)), key, own.casefold(), _words(name)) for key, own, name in candidates]
    scored.sort(key=lambda each: -each[0])
    cited = [each for each in scored if doi and each[2] == doi]
    if len(cited) == 1:
        # The first DOI on a page can be that of another article, such as the one that a letter discusses.
        contradicted = cited[0][0] < UNRELATED and title and scored[0][0] >= SAME_TITLE
        return None if contradicted else cited[0][1]
    # The abstracts of a conference share one DOI.
    pool = cited or scored
    if not pool or len(title) < SHORTEST_TITLE:
        return None
    score, key, own, name = pool[0]
    alone = len(pool) == 1 or score - pool[1][0] >= CLEAR_LEAD
    agrees = (own == doi or not (own and doi)) and NUMBERING.findall(title) == NUMBERING.findall(name)
    return key if score >= SAME_TITLE and alone and agrees else None


def _words(title: str) -> str:
    letters = (each for each in unicodedata.normalize("NFKD", title.casefold()) if not unicodedata.combining(each))
    return " ".join(re.findall(r"\w+", "".join(letters)))
