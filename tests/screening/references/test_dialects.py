"""One invented paper, laid out as each database or tool lays out its export."""

import pytest

TITLE, ABSTRACT, DOI = "Tea for tired otters", "It helped, mostly.", "10.5555/pond.1"


def table(**cells):
    """Underscores in a name stand for spaces."""
    header, row = (",".join(f'"{cell}"' for cell in line) for line in (cells, cells.values()))
    return f"{header.replace('_', ' ')}\n{row}\n{row}\n"


def twice(record):
    return record.replace("#", "1") + record.replace("#", "2")


EXPORTS = {
    "Cochrane CENTRAL CSV": table(
        **{"CENTRAL ID": "CN-1", "Author(s)": "Berg, A; Li, B", "Title": TITLE, "Source": "Pond Medicine"},
        **{"Year": 2021, "Abstract": ABSTRACT, "DOI": DOI, "Cochrane Review Group Code(s)": "POND"},
    ),
    "Cochrane Library text": twice(
        f"Record ## of 2\nID: CN-#\nAU: Berg A\nAU: Li B\nTI: {TITLE}\nSO: Pond Medicine\nYR: 2021\nAB: {ABSTRACT}\n"
        f"DOI: {DOI}\n\n\n"
    )
    .replace("Record 1", "Record #")
    .replace("Record 2", "Record #"),
    "Cochrane Library BibTeX": twice(
        f"@article{{CN-#,\nauthor = {{Berg, A, Li, B}},\ntitle = {{{TITLE}}},\njournal = {{Pond Medicine}},\n"
        f"year = {{2021}},\nabstract = {{{ABSTRACT}}},\nDOI = {{{DOI}}}\n}}\n\n"
    ),
    "PubMed XML whose text starts with markup": "<PubmedArticleSet>"
    + twice(
        "<PubmedArticle><MedlineCitation><Article><Journal><Title>Pond Medicine</Title></Journal>"
        f"<ArticleTitle><sc>{TITLE}</sc></ArticleTitle><ELocationID EIdType='doi'>{DOI}</ELocationID><Abstract>"
        f"<AbstractText><underline>{ABSTRACT}</underline></AbstractText></Abstract><AuthorList><Author><LastName>Berg"
        "</LastName></Author><Author><LastName>Li</LastName></Author></AuthorList><ArticleDate><Year>2021</Year>"
        "</ArticleDate></Article></MedlineCitation></PubmedArticle>"
    )
    + "</PubmedArticleSet>",
    "Dimensions CSV": "\"About the data: Exported on Mar 04, 2021. Criteria: 'tea' in title and abstract.\"\n"
    + table(Rank=1, DOI=DOI, Title=TITLE, Abstract=ABSTRACT, PubYear=2021, Authors="Berg, Ann; Li, Bo")
    .replace('"Rank"', '"Source title/Anthology title","Rank"')
    .replace('\n"1"', '\n"Pond Medicine","1"'),
    "EBSCO CSV": table(
        longDBName="CINAHL",
        an=7,
        title=TITLE,
        abstract=ABSTRACT,
        publicationDate=20210304,
        contributors="Berg, Ann ; Li, Bo",
        source="Pond Medicine",
        doi=DOI,
        pmid="EPTOC7",
    ),
    "EBSCO XML": '<?xml version="1.0"?>\n<records>'
    + twice(
        f"<record><title>{TITLE}</title><publicationDate>20210304</publicationDate><authors>Berg, Ann ; Li, Bo"
        f"</authors><abstract>{ABSTRACT}</abstract><source>Pond Medicine</source><doi>{DOI}</doi></record>"
    )
    + "</records>",
    "Embase CSV, a row for each field": '"SEARCH QUERY","tea:ti"\n\n'
    + twice(
        f'"TITLE","{TITLE}"\n"AUTHOR NAMES","Berg A.","Li B."\n"SOURCE","Pond Medicine (2021) 7:3 (11-19)."\n'
        f'"SOURCE TITLE","Pond Medicine"\n"PUBLICATION YEAR","2021"\n"ABSTRACT","{ABSTRACT}"\n"DOI","{DOI}"\n\n'
    ),
    "IEEE Xplore CSV": table(
        Document_Title=TITLE,
        Authors="A. Berg; B. Li",
        Publication_Title="Pond Medicine",
        Date_Added_To_Xplore="4 Jan 2022",
        Publication_Year=2021,
        Abstract=ABSTRACT,
        DOI=DOI,
    ),
    "Lens CSV": table(
        **{"Lens ID": "000-1", "Title": TITLE, "Date Published": "2021-03-04", "Source Title": "Pond Medicine"},
        **{"Author/s": "Ann Berg; Bo Li", "Abstract": ABSTRACT, "DOI": DOI},
    ),
    "OpenAlex CSV": table(
        **{"id": "W1", "doi": f"https://doi.org/{DOI}", "display_name": TITLE, "publication_year": 2021},
        **{"primary_location.source.display_name": "Pond Medicine", "abstract": ABSTRACT},
        **{"authorships.author.display_name": "Ann Berg|Bo Li"},
    ),
    "Ovid spreadsheet": table(
        ORN=1,
        DB="Embase",
        TI=TITLE,
        SO="Pond Medicine. 7(3) (pp 11-19), 2021.",
        AU="Berg A.\n\nLi B.",
        JN="Pond Medicine",
        AB=ABSTRACT,
        DO=f"https://dx.doi.org/{DOI}",
        YR=2021,
    ),
    "ProQuest spreadsheet": table(
        Title=TITLE,
        Abstract=ABSTRACT,
        StoreId=7,
        Authors="Berg, Ann;Li, Bo",
        digitalObjectIdentifier=DOI,
        pubdate="Mar 2021",
        pubtitle="Pond Medicine",
    ),
    "Zotero CSV": table(
        Key="A1",
        Publication_Year=2021,
        Author="Berg, Ann; Li, Bo",
        Title=TITLE,
        Publication_Title="Pond Medicine",
        DOI=DOI,
        Abstract_Note=ABSTRACT,
        Date_Added="2023-01-02",
        Short_Title="Tea",
    ),
    "Ovid tagged text": "Database: Embase <1974 to 2021 Week 09>\nSearch Strategy:\n1  tea.ti. (2)\n\n"
    + twice(
        f"<#>\nVN  - Ovid Technologies\nDB  - Embase\nUI  - 200#\nTI  - {TITLE}\nSO  - Pond Medicine. 7(3), 2021.\n"
        f"AU  - Berg A.\nAU  - Li B.\nAB  - {ABSTRACT}\nJA  - Pond Medicine\nYR  - 2021\nDO  - https://dx.doi.org/{DOI}\n"
        "\nLink to the Ovid Full Text or citation: https://example.org\n\n"
    ),
    "ERIC nbib": twice(
        f"OWN - ERIC\nTI  - {TITLE}\nAU  - Berg, Ann\nAU  - Li, Bo\nJT  - Pond Medicine\nOID - EJ#\nDP  - Mar 2021\n"
        f"LID - http://eric.ed.gov/?id=EJ#\nAID - http://dx.doi.org/{DOI}\nAB  - {ABSTRACT}\nISSN - ISSN-0000-0000\n\n"
    ),
    "ProQuest RIS": twice(
        f"TY  - JOUR\nT1  - {TITLE}\nAN  - 7; EJ#\nAU  - Berg, Ann\nAU  - Li, Bo\nY1  - 2021/03//\nPY  - 2021\n"
        f"DA  - Mar 2021\nAB  - {ABSTRACT}\nJF  - Pond Medicine\nDO  - https://doi.org/{DOI}\nER  - \n\n\n"
    ),
    "ScienceDirect RIS": twice(
        f"TY  - JOUR\nT1  - {TITLE}\nAU  - Berg, Ann\nAU  - Li, Bo\nJO  - Pond Medicine\nPY  - 2021\n"
        f"T2  - Special issue on drinks\nDO  - https://doi.org/{DOI}\nAB  - {ABSTRACT}\nER  - \n\n"
    ),
    "IEEE Xplore RIS": twice(
        f"TY  - CONF\nTI  - {TITLE}\nT2  - Pond Medicine\nAU  - A. Berg\nAU  - B. Li\nPY  - 2021\nDO  - {DOI}\n"
        f"JO  - Pond Medicine\nIS  - \nVO  - \nVL  - \nY1  - 3-4 March 2021\nAB  - {ABSTRACT}\nER  - \n\n"
    ),
    "RIS with both author tags": twice(
        f"TY  - JOUR\nT1  - {TITLE}\nA1  - Berg A\nAU  - Li B\nPY  - 2021\nJO  - Pond Medicine\nN2  - {ABSTRACT}\n"
        f"M3  - doi: {DOI}\nER  - \n"
    ),
    "IEEE Xplore BibTeX, with nothing between entries": twice(
        f"@INPROCEEDINGS{{#,\n  author={{Berg, Ann and Li, Bo}},\n  booktitle={{Pond Medicine}}, \n"
        f"  title={{{TITLE}}}, \n  year={{2021}},\n  number={{}},\n  abstract={{{ABSTRACT}}},\n  doi={{{DOI}}},\n"
        "  month={March},}"
    ),
    "ACM BibTeX": twice(
        f"@inproceedings{{10.5555/#,\nauthor = {{Berg, Ann and Li, Bo}},\ntitle = {{{TITLE}}},\nyear = {{2021}},\n"
        f"url = {{https://doi.org/{DOI}}},\nabstract = {{{ABSTRACT}}},\nbooktitle = {{Pond Medicine}},\nmonth = mar,\n"
        "series = {POND '21}\n}\n\n"
    ),
    "Scopus BibTeX": "Scopus\nEXPORT DATE: 04 March 2021\n\n"
    + twice(
        f"@ARTICLE{{Berg O'Hara2021#,\n\tauthor = {{Berg, Ann and Li, Bo}},\n\ttitle = {{{TITLE}}},\n"
        f"\tyear = {{2021}},\n\tjournal = {{Pond Medicine}},\n\tdoi = {{{DOI}}},\n\tabstract = {{{ABSTRACT}}},\n"
        "\tfunding_text 1={Pond Trust},\n\tnote = {Cited by: 0}\n}\n\n"
    ),
    "Web of Science BibTeX": twice(
        "\n@article{ WOS:00#,\nAuthor = {Berg, Ann and\n   Li, Bo},\nTitle = {{Tea for tired\n   otters}},\n"
        "Journal = {{Pond Medicine}},\nYear = {{2021}},\nAbstract = {{It helped,\n   mostly.}},\n"
        f"DOI = {{{{{DOI}}}}},\nUnique-ID = {{{{WOS:00#}}}},\n}}\n"
    ),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_each_layout_gives_the_same_paper(reading, export):
    found = reading(EXPORTS[export])
    values = [(r.title, r.abstract, r.year, r.journal, r.doi, r.pmid, len(r.authors)) for r in found.references]
    assert (values, found.problems) == ([(TITLE, ABSTRACT, 2021, "Pond Medicine", DOI, "", 2)] * 2, [])
    assert "Berg" in found.references[0].authors[0]


@pytest.mark.parametrize(
    "export",
    [
        table(NCT_Number="NCT00000001", Study_Title=TITLE, Brief_Summary=ABSTRACT, First_Posted="2021-03-04"),
        table(TrialID="ISRCTN00000001", Public_title=TITLE, Summary=ABSTRACT, Date_registration="04/03/2021"),
    ],
    ids=["ClinicalTrials.gov", "WHO ICTRP"],
)
def test_a_register_s_entry_is_dated_by_its_registration(reading, export):
    first, _ = reading(export).references
    assert (first.title, first.abstract, first.year) == (TITLE, ABSTRACT, 2021)
