import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screening.documents.document import Document
from screening.documents.reading import MAX_BYTES, Unreadable, read, read_text
from tests.screening.documents import trial


def table_of(document):
    (table,) = (block for block in document.blocks if block.kind == "table")
    return table


def test_jats_gives_title_doi_and_blocks_in_their_sections():
    document = read(trial.JATS.encode())
    assert (document.title, document.doi) == (trial.TITLE, trial.DOI)
    assert [(block.kind, block.section) for block in document.blocks] == [
        ("heading", ""),
        ("paragraph", "Abstract"),
        ("heading", ""),
        ("paragraph", "Results"),
        ("table", "Results"),
        ("figure", "Results"),
    ]
    assert document.blocks[3].text == trial.RESULTS.strip()


def test_a_table_keeps_spans_caption_footnote_and_superscripts():
    table = table_of(read(trial.JATS.encode()))
    grid = {(cell.row, cell.column): cell for cell in table.cells}
    assert (table.text, table.footnote) == ("Table 1. Pain on the ward", trial.FOOTNOTE)
    assert (grid[0, 3].text, grid[0, 3].columns, grid[0, 3].header) == ("Usual care (n = 38)", 2, True)
    assert [grid[1, 1].text, grid[2, 2].text, grid[4, 4].text] == ["Baseline", "2.4 (1.1)ᵃ", "−0.4 (0.7)"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_encoding_does_not_matter(encoding):
    assert read(trial.JATS.encode(encoding)) == read(trial.JATS.encode())


def test_a_document_survives_storage():
    document = read(trial.JATS.encode())
    assert Document.from_json(json.loads(json.dumps(document.to_json()))) == document


def test_a_malformed_fragment_is_read():
    document = read_text("<sec><title>Results</title><p>Pain &amp; fear fell (p < 0.05) <italic>a lot</p></fig><p>End")
    assert [block.text for block in document.blocks] == ["Results", "Pain & fear fell (p < 0.05) a lot", "End"]


def test_entities_are_neither_fetched_nor_expanded(tmp_path):
    (tmp_path / "private").write_text("secret")
    declared = f'<!DOCTYPE a [<!ENTITY file SYSTEM "file://{tmp_path}/private"><!ENTITY word "expanded">]>'
    assert read_text(f"{declared}<p>&file; &word;</p>").blocks[0].text == "&file; &word;"


@pytest.mark.parametrize("table", ["\tSocks\tNone\nPain\t2\t3", "| | Socks | None |\n|--|--|--|\n| Pain | 2 | 3 |"])
def test_pasted_text_keeps_its_tables_and_joins_broken_lines(table):
    document = read_text(f"{trial.TITLE}\n\ndoi:{trial.DOI}\nResults\nPain fell\nin both.\nTable 2. Pain\n{table}")
    assert (document.title, document.doi, document.blocks[3].text) == (trial.TITLE, trial.DOI, "Pain fell in both.")
    assert (table_of(document).text, table_of(document).section) == ("Table 2. Pain", "Results")
    assert [cell.text for cell in table_of(document).cells] == ["", "Socks", "None", "Pain", "2", "3"]


REFUSED = {
    "empty": b" \n",
    "an image": b"\x89PNG\r\n",
    "Office document": b"PK\x03\x04",
    "a web page": b"<!DOCTYPE html><html><p>Sign in</p>",
    "damaged": b"%PDF-1.7\n1 0 obj",
    "no text of an article": b"<records><record>1</record></records>",
    "several articles": b"<set><article><p>A</p></article><article><p>B</p></article></set>",
    "levels of tags": b"<sec>" * 5000,
    "columns": b"<table><tr>" + b"<td colspan='99999'>1</td>" * 2,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_is_refused_with_the_cause(cause):
    with pytest.raises(Unreadable, match=cause):
        read(REFUSED[cause])


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(Unreadable, match="50 MB"):
        read(bytes(MAX_BYTES + 1))


PARTS = "<p> </p> <table> </table> <tr> <td> <td/> </td> <sec> <![ <![CDATA[ ]]> <!-- &#0; &#xd800; \0 | \t \n a 1"


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*PARTS.split(" "), "<td rowspan='3' colspan='2'>"]), max_size=30).map("".join))
def test_any_text_is_refused_or_can_be_stored(text):
    try:
        document = read_text(text)
    except Unreadable:
        return
    assert all(b"\0" not in words.encode() for _, _, words in document.texts())


@pytest.mark.parametrize(
    ("authors", "cited"),
    [
        ("<name><surname>Berg</surname></name><name><surname>Li</surname></name>", "Berg 2020"),
        ("<collab>Sock Group<contrib-group><surname>Li</surname></contrib-group></collab>", "Sock Group 2020"),
        ("", ""),
    ],
)
def test_jats_says_how_the_article_is_cited(authors, cited):
    dates = "<pub-date><year>2019</year></pub-date><pub-date><year>2020</year></pub-date>"
    front = f"<article-meta><contrib-group><contrib>{authors}</contrib></contrib-group>{dates}</article-meta>"
    assert read(f"<article>{front}<p>Text</p></article>".encode()).cited == cited


def test_a_citation_or_a_power_does_not_run_into_the_number_before_it():
    power = "<mml:math><mml:msup> <mml:mn>10</mml:mn><mml:mn>9</mml:mn></mml:msup></mml:math>"
    (block,) = read_text(f"<p>It was 5<xref>12</xref> of {power} (Table <xref>2</xref>).</p>").blocks
    assert block.text == "It was 5¹² of 10⁹ (Table 2)."


def test_an_oasis_table_keeps_its_spans():
    columns = "".join(f'<oasis:colspec colname="{name}"/>' for name in "abcd")
    top = '<entry morerows="1">Outcome</entry><entry namest="b" nameend="c">Socks</entry><entry>Control</entry>'
    table = table_of(read_text(f"<table>{columns}<row>{top}</row><row><entry>Pre</entry></row></table>"))
    assert [(cell.column, cell.columns) for cell in table.cells] == [(0, 1), (1, 2), (3, 1), (1, 1)]
