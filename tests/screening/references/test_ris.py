import re

import pytest

from .samples import RIS, TITLES, cleaned, problems, titles


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        ("  - ", " - "),
        ("  - ", "  -  "),
        ("  - ", "\t- "),
        ("  - ", "\xa0\xa0– "),
        (r"(?m)^", "  "),
        (r"(?m)^\w\w", lambda tag: tag[0].lower()),
        ("ER  - \n\n", "ER  -\n"),
        ("TY  - JOUR\n", ""),
        ("TY  -", "7.\nRecord #7 of 9\nLink to the full text: https://example.org\n\nTY  -"),
        ("TY  -", "ID  - 7\nTY  -"),
        (r"TI(.*)\nT2(.*)\nPY  - 2021", r"T1\1\nJO\2\nY1  - 2021/04/03/"),
        ("AB  -", "AB  - \nN2  -"),
        ("DO  - ", "UR  - https://doi.org/"),
    ],
)
def test_dialects_read_alike(reading, pattern, replacement):
    found = reading(re.sub(pattern, replacement, RIS))
    assert (cleaned(found.references), found.problems) == (cleaned(reading(RIS).references), [])


def test_a_structured_abstract_is_whole(reading):
    lines = ["AIM - To see.", "ER - positive tumours", "CI - 1.2 to 3.4", "IL-6 fell."]
    [reference] = reading("TY  - JOUR\nAB  - " + "\n".join(lines) + "\nAB  - Fin.\nER  - \n").references
    assert reference.abstract.split("\n") == [*lines, "Fin."]


def test_original_fields_are_kept_unchanged(reading):
    [reference] = reading("TY  - JOUR\nTI  - <i>Tea</i>\nKW  - a\nb\nKW  - c\nZ9  - NA\nER  - \n").references
    assert reference.fields == {"TY": ["JOUR"], "TI": ["<i>Tea</i>"], "KW": ["a\nb", "c"], "Z9": ["NA"]}


def test_a_bad_record_is_listed_and_the_others_come_in(reading):
    found = reading("TY  - JOUR\nVL  - 2\nER  - \nTY  - JOUR\nDO  - 10.5555/x\nER  - \n" + RIS)
    assert (titles(found), problems(found)) == (["", *TITLES], [("line 1", False), ("line 4", True)])


def test_a_missing_end_loses_no_record(reading):
    found = reading(RIS.replace("ER  - \n", "", 1))
    assert (titles(found), problems(found)) == (TITLES, [("line 1", True)])
    assert titles(reading(RIS.replace("ER  - \n", ""))) == TITLES


def test_records_that_ran_together_are_reported(reading):
    [problem] = reading(RIS.replace("\nER  - \n\nTY", "TY", 1)).problems
    assert "run together" in problem.cause


@pytest.mark.parametrize(
    ("lines", "pmid"),
    [
        ("DB  - Scopus\nC2  - 123", "123"),
        ("DP  - NLM\nAN  - 123", "123"),
        ("C3  - PUBMED 123,EMBASE 9", "123"),
        ("DB  - Embase\nAN  - 123", ""),
    ],
)
def test_a_number_is_a_pmid_only_where_the_database_says_so(reading, lines, pmid):
    assert reading(f"TY  - JOUR\nTI  - Tea\n{lines}\nER  - \n").references[0].pmid == pmid


def test_a_record_may_start_on_the_line_where_another_ends(reading):
    found = reading("TY  - JOUR\nTI  - Tea\nER  - TY  - BOOK\nTI  - Naps\nER  - ")
    assert [reference.fields["TY"] for reference in found.references] == [["JOUR"], ["BOOK"]]
