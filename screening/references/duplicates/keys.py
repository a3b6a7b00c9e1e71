"""The little that is kept of a reference for matching, without the habits of the database that it came from."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ..cleaning import words_in
from ..names import names_for
from ..reference import Reference
from .merging import body, details


class Key(NamedTuple):
    """A blank or a zero means not known."""

    # The title without spaces, which databases move about, and with them.
    title: str
    words: str
    year: int
    volume: int
    issue: int
    page: int
    last_page: int
    authors: str
    journal: str
    doi: str
    pmid: str
    # The number of a trial register's entry. Sister trials share a title, a sponsor and a summary.
    trial: str
    # "erratum" (any notice of correction or retraction), "meeting", "comment" or nothing.
    genre: str
    abstract: bytes


# What databases add to a title: "[Review] [16 refs] [Spanish]", "[Erratum appears in …]", the citation of
# what a letter is about.
_REMARKS = re.compile(
    r"(?<=.)\[(?:(?:published )?errat\w+ appear\w*|(?:retraction|retracted|republished|reprint|update|comment) in)\b.*"
    r"|(?<=.{8})\.\.\..*\d{4}[\w -]{0,40}; ?\d+\(.*"
    r"|(?<=.{8})(?:\[(?![^\]]*\b(?:part\b|protocol|repl|respon|errat|correct|retract|updat))"
    r"(?:[a-z ,;]{4,30}|\d+ refs?)\][ .]*)+$",
    re.IGNORECASE,
)
_ERRATUM = re.compile(
    r"^\W*(?:(?:author |publisher )?(?:errat(?:um|a)|corrigend(?:um|a)|correction|retraction(?: note| notice)?)"
    r"(?: ?[:.]| to\b:?| for\b:?(?= ?[\"“'‘]))\s*)+|[(\[](?:erratum|correction)[)\]]\W*$"
    # The citation of what is corrected: "(vol 12, pg 34, 2009)" or "(Journal (2009) 12 (34-56))".
    r"|\((?:retraction of )?vol\.? \d+, pg .*|\([^()]{4,}\([^()]*(?:19|20)\d\d\),? ?[\d(].*",
    re.IGNORECASE,
)
_GENRES = (
    ("erratum", re.compile(r"errat|corrigend|correction|retraction")),
    # "S1" is a supplement, and so is the "1)" that Ovid leaves of "(Suppl. 1)".
    ("meeting", re.compile(r"conf|cpaper|congress|meeting|sympos|suppl|abst|poster| s\d| \d+\)")),
    ("comment", re.compile(r"comment|letter|reply")),
)
_MEETING = re.compile(r"conference|congress|meeting|symposi|workshop|suppl")
_TRIAL = re.compile(
    r"\b(?:NCT|ISRCTN|ACTRN|CHICTR|CTIS|CTRI|DRKS|EUCTR|IRCT|JPRN|KCT|NTR|PACTR|RBR|TCTR|UMIN)[\w/-]{0,40}[0-9]\w*"
)
_NAME = re.compile(r"[^\W\d_]{2,}")
_PARTICLES = {"and", "et", "al", "de", "del", "der", "den", "van", "von", "la", "le", "da", "di", "jr", "anonymous"}
_SMALL_WORDS = {"the", "of", "and", "for", "in", "on", "de", "la", "et", "und", "fur", "proceedings", "annual"}
_PAGES = re.compile(r"(?:pp?\.? ?)?[a-z]{0,3}0*([0-9]{1,9})[a-z]?(?:\.?e[0-9]+)?(?: ?[-–—]+ ?[a-z]{0,3}([0-9]{1,9}))?")
# A spreadsheet has turned "11-9" into a date.
_DATE = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|/")
# Digits and the rarer consonants, a fifth of a text, tell abstracts apart whatever their spacing and punctuation.
_COMMON = bytes(set(range(128)) - set(b"0123456789bcfgjkmpqvwxz"))
_LONGEST = 1000


def key_of(reference: Reference) -> Key:
    further = details(reference)
    volume, issue, pages = (further[part].lower() for part in ("volume", "issue", "pages"))
    given = reference.title[:_LONGEST]
    title, corrects = _ERRATUM.subn("", _REMARKS.sub("", given) if "[" in given or "..." in given else given)
    if corrects:
        # The citation may be cut short.
        title = re.sub(r"\([^)]*$", "", title)
    remarks = "".join(re.findall(r"\[(?:abstract|letter|comment)\b", given.lower()))
    signs = f"{'erratum' * corrects} {further['type'].lower()} {volume} {issue} {remarks}"
    words = words_in(title)
    if len(words) > 1 and words[0] in ("a", "an", "the"):
        del words[0]
    return Key(
        "".join(words),
        " ".join(words),
        reference.year or 0,
        _number(r"(?:vol\w*\.? ?)?([0-9]{1,5})(?![0-9)])", volume),
        _number(r"([0-9]{1,2})$", issue),
        *_pages(pages),
        _authors(reference.authors),
        _journal(reference.journal),
        reference.doi.lower(),
        reference.pmid,
        _trial(reference),
        _genre(signs) or ("meeting" if _MEETING.search(reference.journal.lower()) else ""),
        body(reference.abstract).encode().lower().translate(None, _COMMON)[:_LONGEST],
    )


def _number(pattern: str, text: str) -> int:
    match = re.match(pattern, text)
    return int(match[1]) if match else 0


def _pages(text: str) -> tuple[int, int]:
    match = _PAGES.match(text)
    if not match or _DATE.search(text):
        return 0, 0
    first, last = match[1], match[2] or match[1]
    # MEDLINE writes 1030-1037 as 1030-7.
    return int(first), int(first[: -len(last)] + last)


def _trial(reference: Reference) -> str:
    """Registers give it in a link or a field of its own, and Cochrane CENTRAL as the author and the journal."""
    fields = reference.fields
    names = names_for(reference.source, tuple(fields))
    own = [value for name in names["url"] + names.get("accession", ()) for value in fields.get(name, ())]
    match = _TRIAL.search(" ".join([*reference.authors[:1], reference.journal, *own])[:_LONGEST].upper())
    return match[0] if match else ""


def _authors(authors: list[str]) -> str:
    """The first names' words, without initials. Which word is a surname, and where a name ends, is often unclear."""
    text = unicodedata.normalize("NFC", " ".join(authors[:8])[:200])
    names = _NAME.findall(text)
    if not text.isupper():
        names = [name for name in names if len(name) > 3 or not name.isupper()]
    # Müller is Muller in one database and Mueller in another.
    return re.sub(
        r"(?<=[aou])e(?=\w)", "", " ".join(word for word in words_in(" ".join(names)) if word not in _PARTICLES)
    )


@lru_cache(maxsize=4096)
def _journal(name: str) -> str:
    """Without its subtitle, its place, the conference that an issue reports, or a conference's year and number."""
    main = re.split(r"\.? ?Conference: |(?<=\w{3}) ?[:=(\[]", name[:200])[0]
    return " ".join(word for word in words_in(main) if word not in _SMALL_WORDS and not word[0].isdigit())


@lru_cache(maxsize=4096)
def _genre(signs: str) -> str:
    return next((genre for genre, pattern in _GENRES if pattern.search(signs)), "")
