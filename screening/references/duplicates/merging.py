"""What duplicates show side by side, and what is kept of them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from ..cleaning import doi_in, one_line
from ..names import names_for
from ..reference import Reference

GAPS = ("title", "abstract", "authors", "year", "journal", "doi", "pmid")
# Apart, since a pattern with a fixed start is searched for many times as fast.
_AFTERWORDS = tuple(map(re.compile, ("©", "Copyright ", r"\((?:[cC]\) (?:19|20)|ABSTRACT TRUNCATED|PsycI[Nn])")))
_ENDING = 40


def details(reference: Reference) -> dict[str, str]:
    """The volume, issue, pages and type, as the file gave them; blank where it gave none."""
    fields = reference.fields
    names = names_for(reference.source, tuple(fields))

    def value(part: str) -> str:
        for name in names.get(part, ()):
            if name in fields and (clean := _detail("; ".join(fields[name]))):
                return clean
        return ""

    pages, last = value("pages").rstrip("-"), value("last_page")
    if pages and last and not re.search("[-–]", pages):
        pages += f"-{last}"
    return {"volume": value("volume"), "issue": value("issue"), "pages": pages, "type": value("kind")}


@lru_cache(maxsize=4096)
def _detail(text: str) -> str:
    # Some databases keep the DOI under the tag for the type.
    return "" if doi_in(text) else one_line(text)


def fullest(references: Sequence[Reference]) -> Reference:
    """The first, with its gaps filled and a shortened abstract or list of authors completed from the others."""
    kept = replace(references[0])
    for other in references[1:]:
        for part in GAPS:
            if not getattr(kept, part):
                setattr(kept, part, getattr(other, part))
        if len(other.authors) > len(kept.authors) and len("".join(other.authors)) > len("".join(kept.authors)):
            kept.authors = other.authors
        if _completes(other.abstract, kept.abstract):
            kept.abstract = other.abstract
    return kept


def body(abstract: str) -> str:
    """Without a closing copyright notice, or the mark that a database leaves where it cut the text."""
    middle = len(abstract) // 2
    for words in _AFTERWORDS:
        if found := words.search(abstract, middle):
            abstract = abstract[: found.start()]
    return abstract


def _completes(whole: str, cut: str) -> bool:
    """Whether `whole` goes on where `cut` ends."""
    if not cut or cut.startswith(whole):
        return False
    whole, cut = (re.sub(r"[\W_]+", "", body(text).casefold()) for text in (whole, cut))
    return len(whole) > len(cut) > 0 and bool(whole.partition(cut[-_ENDING:])[2])
