import pytest

from screening.references.duplicates.matching import find
from screening.references.reference import Reference

from .papers import ABSTRACT, BARE, NO_CITATION, OTHER_ABSTRACT, TITLE, paper


def outcome(one, other):
    """The same in either order."""
    results = [find(pair) for pair in ([one, other], [other, one])]
    [result] = {"merged" if found.clusters else "unsure" if found.unsure else "apart" for found in results}
    return result


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"title": TITLE.upper() + ".", "doi": "10.5555/POND.1"},
        {"title": f"[{TITLE}]. [Review] [16 refs] [Swedish]", **BARE},
        {"title": f"{TITLE}.[Erratum appears in J Pond Med. 2021;12(5):410]", **BARE},
        {"title": f"{TITLE}... J Pond Med. 2020 Jan 29;11(5):544-6", **BARE},
        {"title": TITLE.replace("randomised", "randomized"), **BARE},
        {"title": TITLE.partition(":")[0], **BARE},
        {"authors": ["Mueller A", "Lindqvist B"], "journal": "J Pond Med", "pages": "231-9", **BARE},
        {"authors": ["Muller A.Lindqvist B.Okafor C."], **BARE},
        {"authors": [], **BARE},
        {"year": 2020, "doi": "", **NO_CITATION},
        {"pages": "281-239", **BARE},
        {"pages": "11-Sep", **BARE},
        {"abstract": ABSTRACT + " © 2021 Pond Press.", "authors": [], "journal": "", "doi": "", **NO_CITATION},
    ],
    ids=str,
)
def test_a_database_s_habits_hide_no_duplicate(changes):
    assert outcome(paper(), paper(**changes)) == "merged"


@pytest.mark.parametrize(
    "title",
    [
        f"Erratum: {TITLE}",
        f"Correction to: {TITLE}",
        f"Retraction notice to “{TITLE}”",
        f"{TITLE} (vol 12, pg 231, 2021)",
        f"{TITLE} [Erratum]",
        f"Comment on “{TITLE}”",
        f"Re: {TITLE}",
        f"{TITLE} - Reply",
        f"{TITLE}. Authors' response",
        f"{TITLE}. Part II",
        f"{TITLE} protocol",
        f"{TITLE}: 2-year follow-up",
    ],
)
@pytest.mark.parametrize("rest", [{}, BARE, {**BARE, **NO_CITATION}], ids=["all the same", "bare", "uncited"])
def test_a_title_that_marks_another_paper_is_never_merged(title, rest):
    assert outcome(paper(), paper(title=title, **rest)) != "merged"


@pytest.mark.parametrize("parts", [("Part I", "Part II"), ("Part 1", "Part 2"), ("I. Males", "II. Males"), "AB"])
def test_parts_are_not_merged(parts):
    one, other = (paper(title=f"{TITLE}. {part}", doi="", **NO_CITATION) for part in parts)
    assert outcome(one, other) == "unsure"


@pytest.mark.parametrize(
    "changes",
    [
        {"issue": "Suppl 1", "pages": "S14"},
        {"journal": "Otter Congress", "year": 2020, **NO_CITATION},
        {"type": "Conference Abstract", **NO_CITATION},
        {"type": "Published Erratum", **NO_CITATION},
        {"type": "Letter", "abstract": "", **NO_CITATION},
        {"journal": "pondRxiv", "doi": "10.5555/preprint.9", **NO_CITATION},
    ],
    ids=str,
)
def test_another_report_under_the_same_title_is_left_to_a_person(changes):
    assert outcome(paper(), paper(**{"doi": ""} | changes)) == "unsure"


def test_one_abstract_in_two_meetings_first_volumes_is_left_to_a_person():
    one, other = (paper(journal=name, volume="1", issue="", pages="", doi="") for name in ("Ponds", "Otters Today"))
    assert outcome(one, other) == "unsure"


def test_different_pubmed_ids_are_different_records():
    assert outcome(paper(pmid="101"), paper(pmid="102")) != "merged"


def test_abstracts_that_share_a_page_and_a_doi_stay_apart():
    session = {"issue": "Suppl 2", "pages": "S14"}
    other = paper(title=TITLE.replace("Green", "Black"), abstract=OTHER_ABSTRACT, **session)
    assert outcome(paper(**session), other) != "merged"


def test_an_updated_review_is_not_its_earlier_version():
    sparse = {"authors": [], "year": None, "journal": "", "doi": "", **NO_CITATION}
    assert outcome(paper(**sparse), paper(abstract=ABSTRACT.replace("48 otters", "73 otters"), **sparse)) == "unsure"


@pytest.mark.parametrize(
    "entry",
    [
        lambda number: {"authors": [], "journal": "", "url": f"https://clinicaltrials.gov/study/NCT0000000{number}"},
        lambda number: {"authors": [f"NCT0000000{number}"], "journal": "Trial register"},
    ],
    ids=["link", "author"],
)
def test_sister_trials_are_told_apart_by_their_numbers(entry):
    one, again, sister = (paper(doi="", **NO_CITATION, **entry(number)) for number in (1, 1, 2))
    assert (outcome(one, again), outcome(one, sister)) == ("merged", "apart")


@pytest.mark.parametrize("title", ["Editorial", "Notes from the editor of Pond Medicine"])
@pytest.mark.parametrize(("one", "other"), [({"pages": "5-6"}, {"pages": "5-8", "volume": "13"}), (NO_CITATION,) * 2])
def test_a_regular_column_is_not_one_paper(title, one, other):
    assert outcome(paper(title=title, **one, **BARE), paper(title=title, **other, **BARE)) != "merged"


@pytest.mark.parametrize("blank", [Reference(), Reference(year=2021, authors=["Li, Bo"]), Reference(title="?")])
def test_blank_records_match_nothing(blank):
    assert outcome(blank, blank) == "apart"


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"title": ""}, "They have the same DOI, but a title is missing."),
        ({"title": "Grönt te mot trötthet hos uttrar", **BARE}, "They have the same authors and pages, but their"),
        ({"pages": "410-418", **BARE}, "The titles are the same, but the pages differ."),
    ],
)
def test_an_unsure_pair_says_why(changes, reason):
    [pair] = find([paper(), paper(**changes)]).unsure
    assert pair.reason.startswith(reason)


def test_a_similar_paper_with_its_own_citation_is_not_listed():
    other = paper(title=TITLE.replace("captive", "wild"), volume="13", pages="77-85", year=2022, **BARE)
    assert outcome(paper(), other) == "apart"
