"""Whether two records are the same paper."""

from enum import IntEnum
from typing import NamedTuple

from . import likeness
from .keys import Key
from .likeness import Titles

# A journal that starts each issue on page 1 has the same columns on the same few pages in each.
_FRONT_PAGES = 20
# A range longer than this is that of a meeting's whole session.
_MOST_PAGES = 50
_FIRST_VOLUMES = 3


class Match(IntEnum):
    NONE = 0
    UNSURE = 1
    # Nothing tells them apart, but one is too vague to say which it is, should a third record fit it too.
    FITS = 2
    # They have the same identifier, or stand on the same page.
    PINNED = 3
    # Sure, with not one difference.
    IDENTICAL = 4


class Judgement(NamedTuple):
    match: Match
    reason: str = ""


def judge(a: Key, b: Key) -> Judgement:
    titles, both = likeness.titles(a, b), _Comparison(a, b)
    if titles is Titles.DIFFERENT:
        doubt = both.doubt_under_other_titles()
    elif conflict := both.conflict():
        doubt = both.doubt_despite(conflict, titles)
    elif match := both.match(titles):
        return Judgement(Match.IDENTICAL if a == b else match)
    else:
        doubt = both.doubt(titles)
    return Judgement(Match.UNSURE if doubt else Match.NONE, doubt)


def compatible(a: Key, b: Key) -> bool:
    """Whether both may be in one cluster, if a third record matches each."""
    titles, both = likeness.titles(a, b), _Comparison(a, b)
    return not both.conflict() and (titles >= Titles.LONGER or bool(both.match(titles)))


def _same(a: object, b: object) -> bool | None:
    return a == b if a and b else None


def _article(key: Key) -> bool:
    """By its length: a meeting's abstract reaches a second page at most."""
    return (key.genre == "meeting") < key.last_page - key.page < _MOST_PAGES


class _Comparison:
    """Each part is True if both have the same, False if they differ, and None if it cannot be told."""

    def __init__(self, a: Key, b: Key) -> None:
        self.a, self.b = a, b
        self.pmid, self.doi, self.year = _same(a.pmid, b.pmid), _same(a.doi, b.doi), _same(a.year, b.year)
        self.trial = _same(a.trial, b.trial)
        self.volume, self.issue, self.page = _same(a.volume, b.volume), _same(a.issue, b.issue), _same(a.page, b.page)
        self.authors, self.journal = likeness.authors(a, b), likeness.journals(a, b)
        self.abstract = likeness.abstracts(a, b)
        self.years_apart = abs(a.year - b.year) if self.year is False else 0
        self.distinctive = likeness.distinctive(a) and likeness.distinctive(b)
        self.identified = self.pmid or self.doi
        self.meeting = "meeting" in (a.genre, b.genre)
        self.range = a.page == b.page < a.last_page == b.last_page
        # On the same page of the same volume. Online journals start every article on page 1.
        starts = self.page and (a.page > 1 or a.last_page == b.last_page)
        no_accident = self.range or self.journal or (self.authors and a.page > _FRONT_PAGES)
        self.placed = starts and (self.volume or (self.year and no_accident))
        # The same but for a mistyped first page.
        spans = _article(a) + _article(b) + any(key.page > key.last_page for key in (a, b))
        self.ends = self.volume and a.last_page == b.last_page and spans == 2
        self.pinned = self.identified or (self.placed and self.authors)

    def conflict(self) -> str:
        """What shows, titles aside, that these may be two papers. One wrong number is outweighed by the rest."""
        a, b, abstract = self.a, self.b, self.abstract
        located = self.identified or self.placed
        ordinary = self.authors and abstract is not False and not a.genre and not b.genre
        in_advance = ordinary and self.journal and {bool(key.volume) + bool(key.page) for key in (a, b)} == {0, 2}
        spanned = self.placed and self.range and self.distinctive and a.page > _FRONT_PAGES
        # Databases give a meeting's abstract its own DOI, its supplement's or its neighbour's.
        redoubled = self.year and self.placed and self.authors and (spanned or (abstract and self.meeting))
        one_page = self.year and self.journal and (a.page or b.page)
        full_paper = any(key.pmid or (_article(key) and key.last_page - key.page > bool(abstract)) for key in (a, b))
        unpaged = (abstract or self.volume or one_page) and not full_paper
        reprinted = abstract and self.year and self.journal
        # Supplements and proceedings are all "volume 1".
        telling_volume = self.volume and (self.issue or self.page or a.volume > _FIRST_VOLUMES)
        conflicts = {
            "only one is a correction or retraction": (a.genre == "erratum") != (b.genre == "erratum"),
            "one may be a conference abstract or a comment": a.genre != b.genre and not (located or unpaged),
            "the PubMed IDs differ": self.pmid is False,
            "the trial numbers differ": self.trial is False,
            "the DOIs differ": self.doi is False and not (self.pmid or redoubled),
            "the authors differ": self.authors is False and not (located and abstract),
            "the years differ": self.years_apart
            > bool(located or in_advance or (ordinary and self.volume and self.journal)),
            "the journals differ": self.journal is False and not (located or telling_volume),
            "the volumes differ": self.volume is False and not (located or reprinted),
            "the issues differ": self.issue is False and not (self.identified or spanned or (self.placed and abstract)),
            "the pages differ": self.page is False and not (self.ends or (self.identified and (abstract or ordinary))),
        }
        return next((conflict for conflict, found in conflicts.items() if found), "")

    def match(self, titles: Titles) -> Match:
        """How sure they are to be one paper, given no conflict."""
        # One letter can be all that parts "abduction" from "adduction".
        if self.abstract is False and self.a.title != self.b.title and self.meeting:
            return Match.NONE
        if titles is Titles.SAME:
            return self._match_distinctive() if self.distinctive else self._match_common()
        # Meetings print several abstracts by one team on one page, under one DOI.
        articles = self.a.page > 1 and _article(self.a) and _article(self.b)
        alone = self.pmid or (articles and self.authors and (self.placed or self.ends))
        if titles is Titles.LONGER and (alone or (self.pinned and self._verbatim())):
            return Match.PINNED
        in_supplement = self.meeting and self.volume
        return Match.PINNED if titles is Titles.REWORDED and alone and not in_supplement else Match.NONE

    def _match_distinctive(self) -> Match:
        if self.identified or self.placed:
            return Match.PINNED
        cited = self.trial or (self.authors and self.year is not None and (self.journal or self.volume))
        return Match.FITS if (cited and self.abstract is not False) or self._verbatim() else Match.NONE

    def _match_common(self) -> Match:
        """A title such as "Editorial" says little."""
        in_place = self.placed and self.authors and ((self.issue and self.volume) or self.a.page > _FRONT_PAGES)
        if self.pmid or in_place or (self.doi and (self.placed or self.authors or self.abstract)):
            return Match.PINNED
        return Match.FITS if (self.authors or (self.year and self.volume)) and self._verbatim() else Match.NONE

    def _verbatim(self) -> bool:
        return bool(self.abstract) and likeness.figures(self.a, self.b)

    def doubt(self, titles: Titles) -> str:
        if titles is Titles.SAME:
            likely = self.distinctive or self.authors or self.identified or self.abstract
            return "The titles are the same, but too little else is known to be sure." if likely else ""
        by_one_team = self.authors and self.year and (titles is Titles.LONGER or self.abstract is None)
        likely = self.pinned or self.abstract or by_one_team
        return "The titles are alike, but some of their words differ." if likely else ""

    def doubt_despite(self, conflict: str, titles: Titles) -> str:
        corrected = (self.a.genre == "erratum") != (self.b.genre == "erratum")
        # Each has a full citation of its own.
        separate = self.pmid is False or (self.doi is False and self.page is False)
        elsewhere = titles is not Titles.SAME and self.volume is False and self.page is False
        own_notice = corrected and (separate or self.page is False)
        if self.trial is False or own_notice or (elsewhere and not self.identified):
            return ""
        versions = titles >= Titles.LONGER and self.years_apart <= 1 and self.authors is not False and not separate
        likely = self.identified or self.abstract or (self.distinctive and (self.pinned or versions))
        if self.doi and titles < Titles.LONGER and not (self.placed or self.abstract):
            likely = False
        return f"The titles are {'the same' if titles is Titles.SAME else 'alike'}, but {conflict}." if likely else ""

    def doubt_under_other_titles(self) -> str:
        """One may be a translation, or have lost its title."""
        untitled = not (self.a.title and self.b.title)
        crowded = self.meeting or any(key.page and not _article(key) for key in (self.a, self.b))
        in_place = self.placed and self.authors and self.issue is not False
        shared = {
            "PubMed ID": self.pmid,
            "DOI": self.doi and (self.abstract or untitled or (self.authors and not crowded)),
            "authors and pages": in_place and not crowded and not self.conflict(),
            "abstract": self.abstract and not self.conflict(),
        }
        fault = "a title is missing" if untitled else "their titles differ"
        return next((f"They have the same {part}, but {fault}." for part, found in shared.items() if found), "")
