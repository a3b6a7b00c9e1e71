"""What each family of formats calls each part of a reference, the best name first."""

import re
from functools import lru_cache

Names = dict[str, tuple[str, ...]]


def _names(**parts: str) -> Names:
    return {part: tuple(names.split()) for part, names in parts.items()}


TAGS = {
    "ris": _names(
        title="TI T1 TT CT BT ST",
        abstract="AB N2",
        authors="AU A1",
        year="PY Y1 DA YR",
        journal="JF T2 JO JA J2 J1 SO",
        doi="DO DOI DI L3 M3",
        pmid="PMID PM",
        url="UR L2 LK",
    ),
}

# In a table, letter case, spaces and punctuation do not count.
COLUMNS = _names(
    title="title articletitle documenttitle primarytitle titleprimary itemtitle papertitle studytitle publictitle "
    "brieftitle recordtitle referencetitle titles ti t1 atl originaltitle scientifictitle titel titre titulo título",
    abstract="abstract abstractnote abstracttext abstracts ab n2 notesabstract originalabstract briefsummary summary "
    "resumen resumo résumé zusammenfassung",
    authors="authors author authornames authorsprimary primaryauthors authorfullnames af au a1 contributors creators "
    "firstauthors firstauthor autoren autores auteurs",
    year="year publicationyear publishedyear pubyear yearpublished yearofpublication py yr y1 publicationdate pubdate "
    "datepublished dateofpublication coverdate date jahr año ano année",
    journal="journal journaltitle journalname sourcetitle publicationtitle journalbook periodicalfull secondarytitle "
    "periodical publication pubtitle venue so jf t2 jo jn source",
    doi="doi itemdoi digitalobjectidentifier di do doilink doiurl",
    pmid="pmid pubmedid medlinepmid pubmed pm",
    url="url link links articleurl documenturl ur",
    volume="volume vol vl",
    issue="issue number is",
    pages="pages pagination startpage pagestart firstpage bp sp",
    last_page="endpage pageend lastpage otherpages ep",
    keywords="keywords authorkeywords manualtags de kw",
    issn="issn issnisbn isbn sn",
    language="language articlelanguage languageoforiginaldocument la",
    publisher="publisher pu pb",
    notes="notes n1",
    kind="referencetype itemtype documenttype publicationtype dt",
)
_PARTS = {name: part for part, names in COLUMNS.items() for name in names}


def simplified(column: str) -> str:
    return re.sub(r"[\W_]+", "", column.casefold())


def part_of(column: str) -> str | None:
    return _PARTS.get(simplified(column))


@lru_cache(maxsize=4096)
def column_names(header: tuple[str, ...]) -> Names:
    """The columns of this header that hold each part."""
    simple = [(simplified(column), column) for column in header]
    found = sorted(
        (COLUMNS[_PARTS[name]].index(name), _PARTS[name], column) for name, column in simple if name in _PARTS
    )
    return {part: tuple(column for _, holds, column in found if holds == part) for part in COLUMNS}


def names_for(source: str, fields: tuple[str, ...]) -> Names:
    return TAGS.get(source) or column_names(fields)
