import csv
import io
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screening.references.errors import Unreadable
from screening.references.tables import read_table, table_references

from .samples import problems, titles


@pytest.mark.parametrize(
    "text",
    [
        "score,label\n0.5,1\n0.25,\nNA,0\n",
        "Score;LABEL\r\n0,5;Yes\r\n;\r\n0,25;\r\n;no\r\n",
        "Pilot scores\nExported,2021-03-04\n\nscore\tlabel\n5e-1\t1.0\n.25\nnan\t0.0\n",
        "Pilot scores,,\n,score,label\n0,0.5,included\n1,25%,\n2,,Irrelevant\n",
        "```csv\nscore,label\n5.00E-01,1E+00\n2.50E-01,\n,0.00E+00\n```\n",
        'sep=,\n"score", "label"\n"0,5", TRUE\n"0,25", \n, FALSE',
    ],
)
def test_a_table_reads_alike_however_it_was_saved(saved, text):
    table = read_table(saved(text))
    *scores, blank = table.numbers("score")
    assert (scores, math.isnan(blank), table.labels("label")) == ([0.5, 0.25], True, [1, None, 0])


def test_wanted_columns_tell_the_header_from_a_line_like_it(saved):
    table = read_table(saved("Title,Pilot\nscore,label\n0.5,1\n"), wanted=["score"])
    assert table.rows == [["0.5", "1"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p,label\n0.5,1\n", 'no column "score".*p, label'),
        ("score,score,label\n0.5,0.6,1\n", "2 columns"),
        ("score,label\n0.5,1\n\nhigh,1\n", 'line 4, "high"'),
        ("score,label\ninf,1\n", "not a number"),
        ("score;label\n0.5;1\n1,234;1\n", "thousands"),
        ("score,label\n0.5,maybe\n", 'line 2, "maybe".*not a label'),
        ("score,label\n0.5,1\n0,5,1\n", "line 3: The row has 3 cells"),
        ("id,score,label\n1,0.5,1\nTotal,0.5,1\n", "totals"),
        ("score,label\n", "no rows"),
    ],
)
def test_a_bad_table_is_refused_with_the_place(saved, text, message):
    with pytest.raises(Unreadable, match=message):
        table = read_table(saved(text))
        table.numbers("score"), table.labels("label")


def test_references_line_up_with_rows(saved):
    table = read_table(saved(f"Article Title,Abstract Note,label\n,,1\nTea,{'word ' * 100_000}end,0\n"))
    assert [(r.title, len(r.abstract)) for r in table_references(table)] == [("", 0), ("Tea", 500_003)]


def test_a_search_query_above_the_header_is_skipped(reading):
    found = reading('SEARCH QUERY,"tea:ti\n-----\n\nTitle,Year,Notes,Notes\nTea,2021,a,b\n')
    assert found.references[0].fields == {"Title": ["Tea"], "Year": ["2021"], "Notes": ["a", "b"]}


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("last", ["Moss", '"Moss"', 'Moss 5"'])
def test_a_stray_quote_swallows_no_row(reading, separator, last):
    text = f'id,title,year\n1,Tea,2020\n2,"Naps,2021\n3,Ponds,2022\n4,{last},2023\n'
    found = reading(text.replace(",", separator))
    assert [reference.year for reference in found.references] == [2020, 2021, 2022, 2023]


def test_literal_quotes_in_a_tab_separated_file_are_text(reading):
    assert titles(reading('TI\tPY\n"Tea" for two\t2021\n')) == ['"Tea" for two']


def test_a_row_with_only_an_abstract_is_kept_and_listed(reading):
    found = reading("title,abstract\n,It helped.\n")
    assert (titles(found), problems(found)) == ([""], [("line 2", True)])


def test_rows_of_the_wrong_width_are_listed(reading):
    found = reading("id,title,year\n1,Tea, hot,2020\n2,Naps,2021\n3,Mo")
    assert (titles(found), problems(found)) == (["Naps", "Mo"], [("line 2", False), ("line 4", True)])


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(",;\t"),
    st.lists(st.lists(st.text('ab ,;\t"\n|', max_size=12), min_size=2, max_size=2), min_size=1, max_size=6),
)
def test_a_well_formed_table_is_read_exactly(saved, separator, texts):
    rows = [[str(at), *cells] for at, cells in enumerate(texts)]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([["id", "title", "abstract"], *rows])
    table = read_table(saved(file.getvalue()))
    # A cell whose every line has a whole row's tabs looks just like two stray quotes, and is reported as such.
    assert table.rows == [[cell.strip() for cell in row] for row in rows] or (separator == "\t" and table.problems)


def test_a_pubmed_id_survives_a_spreadsheets_thousands(reading):
    cells = "12,458,987", "12 458 987", "12.458.987", "12458987.0", "12458987, 12458988"
    references = reading("title,pmid\n" + "".join(f'Tea,"{cell}"\n' for cell in cells)).references
    assert [reference.pmid for reference in references] == [*["12458987"] * 4, ""]


def test_a_file_that_is_no_table_is_not_taken_for_references(saved):
    with pytest.raises(Unreadable, match=r"a PDF\. Save the table as CSV"):
        read_table(saved("%PDF-1.7"))
