"""What is particular to the tagged formats, XML and BibTeX."""

import re

import pytest

from .samples import FILES, TITLES, problems, titles


@pytest.mark.parametrize("format", ["MEDLINE", "Web of Science", "EndNote tagged", "RefWorks tagged", "BibTeX"])
def test_records_need_no_empty_line_between_them(reading, format):
    assert titles(reading(FILES[format].replace("\n\n", "\n"))) == TITLES


def test_medline_from_other_databases_needs_no_pmid(reading):
    assert titles(reading(re.sub(r"PMID- \d+", "OWN - POND", FILES["MEDLINE"]))) == TITLES


def test_endnote_records_need_no_type_and_may_hold_empty_lines(reading):
    found = reading(FILES["EndNote tagged"].replace("%0 Journal Article\n", "").replace("them.\n", "them.\n\nFin.\n\n"))
    assert [(r.abstract[-4:], r.doi[-1]) for r in found.references] == [("Fin.", "1"), ("Fin.", "2"), ("Fin.", "3")]


def test_a_table_that_quotes_another_format_is_a_table(reading):
    assert reading('title,abstract\nTea,"See:\nTY  - JOUR\nER  - "\n').format == "CSV"


def test_pubmed_abstracts_keep_their_headings(reading):
    sections = '<AbstractText Label="AIM">p &lt; 0.05</AbstractText><AbstractText Label="RESULT">10<sup>9</sup> '
    found = reading(FILES["PubMed XML"].replace("<AbstractText>", sections))
    assert found.references[0].abstract == "AIM: p < 0.05\nRESULT: 10⁹ It helped 5% of them."


def test_xml_entities_are_neither_fetched_nor_expanded(reading, tmp_path):
    (tmp_path / "other.txt").write_text("fetched")
    declared = f'[<!ENTITY own "expanded"><!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]'
    found = reading(FILES["PubMed XML"].replace('SYSTEM "pubmed.dtd"', declared).replace("Tea", "&own; &other;"))
    assert titles(found)[0] == "&own; &other; for tired otters"


def test_characters_that_xml_forbids_lose_no_record(reading):
    found = reading(FILES["EndNote XML"].replace("Tea for", "T&#233;a\x0b&&#x1F;for"))
    assert titles(found) == ["Téa & for tired otters", *TITLES[1:]]


@pytest.mark.parametrize(
    ("format", "damaged", "place"),
    [("EndNote XML", "<b>Naps", "record 2"), ("PubMed XML", "<Naps", "record 2"), ("BibTeX", "{{Naps", "line 14")],
)
def test_a_broken_record_spoils_no_other(reading, format, damaged, place):
    found = reading(FILES[format].replace("Naps", damaged))
    assert (titles(found), problems(found)) == (TITLES[::2], [(place, False)])


@pytest.mark.parametrize("key", ["", 'O"Moss, Jr.2021,', "Ann Berg 2021,"])
def test_bibtex_keys_do_not_matter(reading, key):
    assert titles(reading(FILES["BibTeX"].replace("same,", key))) == TITLES


def test_a_bibtex_entry_without_its_opening_is_reported(reading):
    found = reading(FILES["BibTeX"].replace("@Article", "Article", 1))
    assert (titles(found), problems(found)) == (TITLES[1:], [("line 2", False)])


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\v{C}ern\'y, Gar\c{c}on, Mart{\'\i}n, {\o}l", "Černý, Garçon, Martín, øl"),
        (r"\textit{E. coli} \& {DNA}, $\beta$-cells, p $<$ 0.05", "E. coli & DNA, β-cells, p < 0.05"),
        ("5% cost $5 or $10", "5% cost $5 or $10"),
        (r"p {\textless} 1 \ownmacro", r"p < 1 \ownmacro"),
    ],
)
def test_latex_becomes_text_and_the_original_is_kept(reading, latex, text):
    [reference] = reading(
        f"@misc{{a, title = {{{latex}}}, author = {{{{Food and Pond Agency}} and others}}}}"
    ).references
    assert (reference.title, reference.fields["title"], reference.authors) == (text, [latex], ["Food and Pond Agency"])
