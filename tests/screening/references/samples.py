"""Three invented papers, in each text format."""

TITLES = ["Tea for tired otters", "Naps in herons", "Moss and mood"]


def each(record, between=""):
    return between.join(record.replace("TITLE", title).replace("#", str(n)) for n, title in enumerate(TITLES, 1))


RIS = each(
    "TY  - JOUR\nAU  - Müller, Ann\nAU  - Li, Bo\nTI  - TITLE\nT2  - Pond Medicine\nPY  - 2021\nVL  - 7\n"
    "AB  - It helped 5% of them.\nDO  - 10.5555/pond.#\nER  - \n\n"
)
FILES = {
    "RIS": RIS,
    "CSV": "Title,Authors,Journal,Year,Volume,DOI,Abstract\n"
    + each('TITLE,"Müller, Ann; Li, Bo",Pond Medicine,2021,7,10.5555/pond.#,"It helped 5% of them."\n'),
    "Tab-separated table": "PT\tAU\tTI\tSO\tAB\tVL\tPY\tDI\tUT\n"
    + each("J\tMüller, Ann; Li, Bo\tTITLE\tPond Medicine\tIt helped 5% of them.\t7\t2021\t10.5555/pond.#\tWOS:#\t\n"),
    "MEDLINE": each(
        "PMID- 10#\nDP  - 2021 Feb\nVI  - 7\nTI  - TITLE\nLID - S1-# [pii]\nLID - 10.5555/pond.# [doi]\n"
        "AB  - It helped 5%\n      of them.\nFAU - Müller, Ann\nAU  - Müller A\nFAU - Li, Bo\nAU  - Li B\n"
        "JT  - Pond Medicine\nSO  - Pond Med. 2021.\n\n"
    ),
    "Web of Science": "FN Clarivate Analytics Web of Science\nVR 1.0\n"
    + each(
        "PT J\nAU Müller, A\n   Li, B\nAF Müller, Ann\n   Li, Bo\nTI TITLE\nSO Pond Medicine\n"
        "AB It helped 5%\n   of them.\nVL 7\nPY 2021\nDI 10.5555/pond.#\nER\n\n"
    )
    + "EF\n",
    "EndNote tagged": each(
        "%0 Journal Article\n%A Müller, Ann\n%A Li, Bo\n%T TITLE\n%J Pond Medicine\n%V 7\n%D 2021\n"
        "%X It helped 5% of them.\n%R 10.5555/pond.#\n\n"
    ),
    "RefWorks tagged": each(
        "RT Journal Article\nA1 Müller, Ann\nA1 Li, Bo\nT1 TITLE\nJF Pond Medicine\nVO 7\nYR 2021\n"
        "AB It helped 5% of them.\nDO 10.5555/pond.#\n\n"
    ),
    "BibTeX": '@string{pm = "Pond Medicine"}\n'
    + each(
        '@Article{same,\n Author = {M{\\"u}ller, Ann and\n Li, Bo},\n title = {{TITLE}},\n journal = pm,\n'
        ' year = 2021,\n volume = "7",\n abstract = {It helped 5\\%\n  of them.},\n doi = {10.5555/pond.#},\n}\n\n'
    ),
    "PubMed XML": '<?xml version="1.0"?>\n<!DOCTYPE PubmedArticleSet SYSTEM "pubmed.dtd">\n<PubmedArticleSet>\n'
    + each(
        "<PubmedArticle><MedlineCitation><PMID>10#</PMID><Article><Journal><JournalIssue><Volume>7</Volume><PubDate>"
        "<MedlineDate>2021 Jan-Feb</MedlineDate></PubDate></JournalIssue><Title>Pond Medicine</Title></Journal>"
        "<ArticleTitle><i>TITLE</i></ArticleTitle><Abstract><AbstractText>It helped 5% of them.</AbstractText>"
        "</Abstract><AuthorList><Author><LastName>Müller</LastName><ForeName>Ann</ForeName></Author><Author>"
        "<LastName>Li</LastName><ForeName>Bo</ForeName></Author></AuthorList></Article></MedlineCitation><PubmedData>"
        '<ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.5555/cited</ArticleId></ArticleIdList>'
        '</Reference></ReferenceList><ArticleIdList><ArticleId IdType="doi">10.5555/pond.#</ArticleId>'
        "</ArticleIdList></PubmedData></PubmedArticle>\n"
    )
    + "</PubmedArticleSet>\n",
    "EndNote XML": '<?xml version="1.0"?><xml><records>'
    + each(
        '<record><ref-type name="Journal Article">17</ref-type><contributors><authors><author>Müller, Ann</author>'
        '<author>Li, Bo</author></authors></contributors><titles><title><style face="normal">TITLE</style></title>'
        "<secondary-title>Pond Medicine</secondary-title></titles><volume>7</volume><dates><year>2021</year></dates>"
        "<abstract>It helped 5% of them.</abstract><electronic-resource-num>10.5555/pond.#</electronic-resource-num>"
        "</record>"
    )
    + "</records></xml>",
}


def titles(reading):
    return [reference.title for reference in reading.references]


def problems(reading):
    return [(problem.place, problem.kept) for problem in reading.problems]


def cleaned(references):
    return [(r.title, r.abstract, r.authors, r.year, r.journal, r.doi, r.pmid) for r in references]
