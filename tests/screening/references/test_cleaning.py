import pytest

from screening.references.cleaning import abstract_of, doi_in, names_in_cell, plain_text, year_in


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("<i>E. coli</i> &amp; CO<sub>2</sub>", "E. coli & CO2"),
        ("&amp;lt;b&amp;gt;Tea&amp;lt;/b&amp;gt;", "Tea"),
        ("<h4>Aim</h4><p>One.</p><p class='x'>Two.</p>", "Aim\nOne.\nTwo."),
        ("<jats:p>10<sup>-9</sup> mol</jats:p>", "10⁻⁹ mol"),
        ("  Cafe\u0301\xa0 au&#0;\n\n lait ", "Café au\ufffd\nlait"),
        *((placeholder, "") for placeholder in ("NA", "n/a", "[No abstract available]", "Abstract not available.")),
    ],
)
def test_markup_and_placeholders_are_resolved(text, plain):
    assert plain_text(text) == plain


@pytest.mark.parametrize("text", ["p < 0.05 and n > 3", "a<b and c>d", "<5 or >65 years", "R&D&notes;", "Na in otters"])
def test_what_only_looks_like_markup_survives(text):
    assert plain_text(text) == text


def test_copyright_notices_are_not_abstracts():
    notice = "Copyright of Pond Medicine is the property of Pond Press and may not be copied."
    opening_with_one = "© 2021 Pond Press. " + "Otters were given tea. " * 8 + "It helped."
    assert abstract_of([notice, "Aim.", "Aim.", "Result.", "© 2021 Pond Press."]) == "Aim.\nResult."
    assert abstract_of([notice]) == ""
    assert abstract_of([opening_with_one]) == opening_with_one


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("https://dx.doi.org/10.5555%2FAb.1?via=x", "10.5555/Ab.1"),
        ("(doi:10.5555/S1(20)3-x).", "10.5555/S1(20)3-x"),
        ("10.5555/a     LK  - https://example.org", "10.5555/a"),
        ("10.5555/a;10.5555/b", "10.5555/a"),
        ("10.5555/(SICI)1:2<3::AID-X>3.0.CO;2-Y", "10.5555/(SICI)1:2<3::AID-X>3.0.CO;2-Y"),
        ("not given", ""),
    ],
)
def test_a_doi_is_bare(text, doi):
    assert doi_in(text) == doi


@pytest.mark.parametrize("text", ["2021///", "3/4/2021", "2021.0", "20210304", "Winter 2021-2022"])
def test_the_year_is_found_in_a_date(text):
    assert year_in(text) == 2021


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Berg, A.; Li, B.", ["Berg, A.", "Li, B."]),
        ("Berg, A. and Li, B.", ["Berg, A.", "Li, B."]),
        ("Berg, A., van Li, B. C.", ["Berg, A.", "van Li, B. C."]),
        ("Berg A, Li BC", ["Berg A", "Li BC"]),
        ("Ann Berg, Bo Li and Cy Moss", ["Ann Berg", "Bo Li", "Cy Moss"]),
        ("van Berg, Ann", ["van Berg, Ann"]),
        ("Food and Pond Agency; Li, B.", ["Food and Pond Agency", "Li, B."]),
    ],
)
def test_a_cell_of_authors_is_split(cell, names):
    assert names_in_cell(cell) == names
