import pytest

from screening.references.errors import Ambiguous, Unreadable
from screening.references.reading import read

PROSE = "We gave the otters tea and then watched how long they swam in the pond each day. " * 4


def texts(path, **columns):
    return [(reference.title, reference.abstract) for reference in read(path, columns).references]


def test_unknown_names_are_asked_about_with_a_preview_and_a_guess(saved):
    path = saved(f"Nr,Paper,Text\n1,Tea for tired otters in small ponds,{PROSE}\n")
    with pytest.raises(Ambiguous, match="no title column") as asked:
        read(path)
    assert asked.value.header == ["Nr", "Paper", "Text"]
    assert asked.value.guess == {"title": "Paper", "abstract": "Text"}
    assert [(row[0], len(row[2]), row[2][-1]) for row in asked.value.rows] == [("1", 160, "…")]
    assert texts(path, **asked.value.guess) == [("Tea for tired otters in small ponds", PROSE.strip())]


def test_prose_under_an_unknown_name_is_not_dropped_in_silence(saved):
    path = saved(f"Title,Text\nTea,{PROSE}\n")
    with pytest.raises(Ambiguous, match='"Text" may hold them'):
        read(path)
    assert texts(path, abstract="text") == [("Tea", PROSE.strip())]
    assert texts(path, abstract="") == [("Tea", "")]


@pytest.mark.parametrize(
    ("name", "cell"), [("Funding Text", PROSE), ("Addresses", "Pond Institute; Otter Road; " * 12)]
)
def test_other_long_columns_are_no_reason_to_ask(saved, name, cell):
    assert texts(saved(f"Title,{name}\nTea,{cell}\n")) == [("Tea", "")]


def test_two_title_columns_that_differ_are_asked_about(saved):
    path = saved("Title,Title,Year\nPond Medicine,Tea,2021\n")
    with pytest.raises(Ambiguous, match="More than one") as asked:
        read(path)
    assert asked.value.header == ["Title", "Title (2)", "Year"]
    [reference] = read(path, {"title": "Title (2)"}).references
    assert (reference.title, reference.year, reference.fields["Title"]) == ("Tea", 2021, ["Pond Medicine"])


def test_two_title_columns_that_agree_fill_each_other_s_gaps(saved):
    assert texts(saved("Title,Article Title\nTea,TEA.\n,Naps\n")) == [("Tea", ""), ("Naps", "")]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [({"title": "Name"}, 'no column "Name"'), ({"title": ""}, "Choose"), ({"title": "A", "abstract": "A"}, "Choose")],
)
def test_a_wrong_answer_is_refused(saved, columns, cause):
    with pytest.raises(Unreadable, match=cause):
        read(saved("A,B\nTea,It helped.\n"), columns)


def test_a_letter_is_refused_without_a_question(saved):
    with pytest.raises(Unreadable, match="not in a known reference format") as refused:
        read(saved("Here are the results of the search that you asked for.\nBest wishes\n"))
    assert not isinstance(refused.value, Ambiguous)


def test_a_table_on_its_side_is_refused(saved):
    with pytest.raises(Unreadable, match="a row for each field"):
        read(saved("TITLE;Tea\nAUTHOR NAMES;Berg A.\nABSTRACT;It helped.\n"))
