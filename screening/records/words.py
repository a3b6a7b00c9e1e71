"""Text as it is searched: without case or accents, which SQLite would only ignore in ASCII."""

import re
import unicodedata

from screening.references.reference import Reference

ACCENTS = re.compile("[\u0300-\u036f]")
DASHES = re.compile("[\u2010-\u2015\u2212]")


def words(text: str) -> list[str]:
    if not text.isascii():
        text = DASHES.sub("-", ACCENTS.sub("", unicodedata.normalize("NFKD", text))).replace("’", "'")
    return list(dict.fromkeys(text.casefold().split()))


def searchable(reference: Reference) -> str:
    parts = [reference.title, reference.abstract, *reference.authors, reference.journal, reference.doi, reference.pmid]
    return " ".join(words(" ".join([*parts, str(reference.year or "")])))
