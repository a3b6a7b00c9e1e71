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
        journal="JF JO T2 JA J2 J1 SO",
        doi="DO DOI DI L3 M3",
        pmid="PMID PM",
        url="UR L2 LK",
        volume="VL VO",
        issue="IS CP",
        pages="SP C7",
        last_page="EP",
        kind="M3 TY",
        accession="AN",
    ),
    "medline": _names(
        title="TI BTI TT",
        abstract="AB OAB",
        authors="FAU AU CN",
        year="DP YR DEP",
        journal="JT TA JN JA BTI",
        doi="LID AID DO DOI SO",
        pmid="PMID",
        url="URL",
        volume="VI",
        issue="IP",
        pages="PG",
        keywords="MH OT",
        issn="IS",
        language="LA",
        publisher="PB",
        kind="PT",
    ),
    "wos": _names(
        title="TI",
        abstract="AB",
        authors="AF AU BF BA CA GP",
        year="PY EA PD",
        journal="SO",
        doi="DI",
        pmid="PM UT",
        url="",
        volume="VL",
        issue="IS",
        pages="BP AR",
        last_page="EP",
        keywords="DE ID",
        issn="SN EI BN",
        language="LA",
        publisher="PU",
        kind="DT",
    ),
    "enw": _names(
        title="%T %Q",
        abstract="%X",
        authors="%A",
        year="%D %8",
        journal="%J %B",
        doi="%R",
        pmid="",
        url="%U",
        volume="%V",
        issue="%N",
        pages="%P",
        keywords="%K",
        issn="%@",
        language="%G",
        publisher="%I",
        notes="%Z",
        kind="%0",
    ),
    "refworks": _names(
        title="T1 OT",
        abstract="AB",
        authors="A1",
        year="YR FD",
        journal="JF JO T2",
        doi="DO",
        pmid="PMID",
        url="UL LK",
        volume="VO",
        issue="IS",
        pages="SP",
        last_page="OP",
        keywords="K1",
        issn="SN",
        language="LA",
        publisher="PB",
        notes="NO",
        kind="RT",
    ),
    "cochrane": _names(
        title="TI",
        abstract="AB",
        authors="AU",
        year="YR",
        journal="SO",
        doi="DOI",
        pmid="PM",
        url="US",
        volume="VL",
        issue="NO",
        pages="PG",
        keywords="KY",
        kind="PT",
    ),
    "bibtex": _names(
        title="title booktitle",
        abstract="abstract abstractnote",
        authors="author",
        year="year date",
        journal="journal journaltitle booktitle",
        doi="doi",
        pmid="pmid pubmed_id pubmed-id",
        url="url",
        volume="volume",
        issue="number issue",
        pages="pages",
        keywords="keywords author_keywords",
        issn="issn isbn",
        language="language",
        publisher="publisher",
        notes="note annote",
        kind="entry-type",
    ),
    "pubmed-xml": _names(
        title="Article/ArticleTitle ArticleTitle Book/BookTitle Article/VernacularTitle",
        abstract="Article/Abstract/AbstractText Abstract/AbstractText OtherAbstract/AbstractText",
        authors="Article/AuthorList/Author AuthorList/Author Book/AuthorList/Author",
        year="Article/Journal/JournalIssue/PubDate/Year Article/Journal/JournalIssue/PubDate/MedlineDate "
        "Article/ArticleDate/Year Book/PubDate/Year",
        journal="Article/Journal/Title MedlineJournalInfo/MedlineTA Book/BookTitle",
        doi="PubmedData/ArticleIdList/ArticleId/doi Article/ELocationID/doi ArticleIdList/ArticleId/doi",
        pmid="PMID",
        url="",
        volume="Article/Journal/JournalIssue/Volume",
        issue="Article/Journal/JournalIssue/Issue",
        pages="Article/Pagination/MedlinePgn",
        keywords="MeshHeadingList/MeshHeading/DescriptorName KeywordList/Keyword",
        issn="Article/Journal/ISSN",
        language="Article/Language",
        kind="Article/PublicationTypeList/PublicationType",
    ),
    # The names in capitals are those of EndNote 7 and earlier.
    "endnote-xml": _names(
        title="titles/title titles/translated-title TITLE",
        abstract="abstract ABSTRACT",
        authors="contributors/authors/author AUTHORS/AUTHOR",
        year="dates/year dates/pub-dates/date YEAR",
        journal="titles/secondary-title periodical/full-title titles/alt-title SECONDARY_TITLE",
        doi="electronic-resource-num",
        pmid="",
        url="urls/related-urls/url urls/web-urls/url URL",
        volume="volume VOLUME",
        issue="number issue NUMBER",
        pages="pages PAGES",
        keywords="keywords/keyword KEYWORDS/KEYWORD",
        issn="isbn",
        language="language",
        publisher="publisher",
        notes="notes NOTES",
        kind="ref-type",
    ),
}

# In a table, letter case, spaces and punctuation do not count.
COLUMNS = _names(
    title="title articletitle documenttitle primarytitle titleprimary itemtitle papertitle studytitle publictitle "
    "brieftitle recordtitle referencetitle titles ti t1 atl originaltitle scientifictitle "
    "displayname titel titre titulo título",
    abstract="abstract abstractnote abstracttext abstracts ab n2 notesabstract originalabstract briefsummary summary "
    "resumen resumo résumé zusammenfassung",
    authors="authors author authornames authorsprimary primaryauthors authorfullnames af au a1 contributors creators "
    "firstauthors firstauthor authorshipsauthordisplayname autoren autores auteurs",
    year="year publicationyear publishedyear pubyear yearpublished yearofpublication py yr y1 publicationdate pubdate "
    "datepublished dateofpublication coverdate date firstposted dateregistration jahr año ano année",
    journal="journal journaltitle journalname sourcetitle publicationtitle journalbook periodicalfull secondarytitle "
    "periodical publication pubtitle sourcetitleanthologytitle primarylocationsourcedisplayname venue jn so jf t2 "
    "jo parenttitle source",
    doi="doi itemdoi digitalobjectidentifier di do doilink doiurl",
    pmid="pmid pubmedid medlinepmid pubmed pm",
    url="url link links articleurl documenturl studyurl plink ur",
    volume="volume journalvolume vol vl vi",
    issue="issue journalissue number ip is",
    pages="pages pagination startpage pagestart firstpage pageinfo bp sp pg articlenumber artno ar",
    last_page="endpage pageend lastpage otherpages ep",
    keywords="keywords authorkeywords manualtags de kw",
    issn="issn issnisbn isbn sn",
    language="language articlelanguage languageoforiginaldocument la",
    publisher="publisher pu pb",
    notes="notes n1",
    accession="nctnumber nctid trialid accessionnumber",
    kind="referencetype itemtype documenttype publicationtype doctype dt",
)
_PARTS = {name: part for part, names in COLUMNS.items() for name in names}


@lru_cache(maxsize=4096)
def simplified(column: str) -> str:
    return re.sub(r"[\W_]+", "", column.casefold())


def part_of(column: str) -> str | None:
    return _PARTS.get(simplified(column))


@lru_cache(maxsize=4096)
def column_names(header: tuple[str, ...]) -> Names:
    """The columns of this header that hold each part."""
    simple = [(simplified(column), column) for column in dict.fromkeys(header)]
    found = sorted(
        (COLUMNS[_PARTS[name]].index(name), _PARTS[name], column) for name, column in simple if name in _PARTS
    )
    return {part: tuple(column for _, holds, column in found if holds == part) for part in COLUMNS}


def names_for(source: str, fields: tuple[str, ...]) -> Names:
    return TAGS.get(source) or column_names(fields)
