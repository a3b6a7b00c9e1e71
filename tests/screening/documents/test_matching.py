import pytest

from screening.documents.document import Document
from screening.documents.matching import match
from tests.screening.documents.trial import DOI, TITLE

OTHER = ("other", "10.5555/other", "Hats against heat loss in the operating theatre")


@pytest.mark.parametrize(
    ("title", "doi", "candidates", "expected"),
    [
        ("", DOI, [(1, DOI.upper(), TITLE)], 1),
        (TITLE.upper(), "", [(1, DOI, f"[{TITLE}].")], 1),
        (TITLE, DOI, [(1, "", TITLE)], 1),
        (TITLE, DOI, [(1, DOI, "Another abstract of the conference"), (2, DOI, TITLE)], 2),
        (TITLE, "", [(1, "", TITLE), (2, "", f"{TITLE}s")], None),
        (TITLE, DOI, [(1, "10.5555/preprint", TITLE)], None),
        (f"{TITLE} at 2 years", "", [(1, "", f"{TITLE} at 5 years")], None),
        (TITLE, OTHER[1], [(1, DOI, TITLE)], None),
        ("TNF-α in warm feet: the SOCK™ trial", "", [(1, "", "TNF-alpha in warm feet: the SOCK trial")], 1),
        ("Editorial", "", [(1, "", "Editorial")], None),
        ("", "", [(1, "", "")], None),
    ],
)
def test_a_document_is_matched_only_beyond_doubt(title, doi, candidates, expected):
    assert match(Document((), title, doi), [OTHER, *candidates]) == expected
