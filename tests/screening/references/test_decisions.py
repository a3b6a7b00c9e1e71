import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screening.references.choices import Brought
from screening.references.decisions import Search, decision_in
from screening.references.reference import Reference
from screening.references.writing import write_csv, write_ris, write_xlsx

from .samples import FILES


def ris(*notes):
    return "".join(f"TY  - JOUR\nTI  - Tea\nN1  - {note}\nER  - \n" for note in notes)


def sources(references):
    search = Search()
    for reference in references:
        search.add([reference])
    return search.sources()


def offered(references):
    return [(source.key, source.includes, source.excludes, source.maybes) for source in sources(references)]


def choices(references, key):
    return [brought and brought.choice for brought in (decision_in(reference, key) for reference in references)]


def test_rayyan_s_votes_come_with_their_reviewers_reasons_and_notes(reading):
    references = reading(
        ris(
            'Cited by: 3 | RAYYAN-INCLUSION: {"Ann"=>"Included", "Bo"=>"Included"} | RAYYAN-LABELS: otters',
            'RAYYAN-INCLUSION: {"Ann"=>"Excluded"} | RAYYAN-EXCLUSION-REASONS: wrong animal'
            ' | USER-NOTES: {"Ann"=>["A \\"heron\\"", "Sure"], "Bo"=>["Yes"]}',
            'RAYYAN-INCLUSION: {"Ann"=>"Excluded", "Bo"=>"Included"}',
            "RAYYAN-LABELS: later",
        )
    ).references
    assert offered(references) == [("rayyan", 1, 1, 1)]
    assert [decision_in(reference, "rayyan") for reference in references] == [
        Brought("include", "Ann; Bo", note="Labels: otters"),
        Brought("exclude", "Ann", "wrong animal", 'Ann: A "heron"; Sure\nBo: Yes'),
        Brought("maybe", "Ann; Bo", note="Ann: Excluded; Bo: Included"),
        None,
    ]


def test_rayyan_s_votes_are_found_in_a_table(reading):
    references = reading('title,notes\nTea," RAYYAN-INCLUSION: {""Ann""=>""Maybe""}"\n').references
    assert offered(references) == [("rayyan", 0, 0, 1)]


@pytest.mark.parametrize(
    "export",
    [
        ris("ASReview_relevant", "ASReview_irrelevant", "ASReview_not_seen"),
        "title,included,asreview_ranking\nTea,1.0,1\nNaps,0.0,2\nMoss,-1,3\n",
        "title,asreview_label,asreview_prior\nTea,1,0\nNaps,0,1\nMoss,,\n",
    ],
    ids=["RIS", "version 1", "version 2"],
)
def test_asreview_s_labels_are_offered_once(reading, export):
    references = reading(export).references
    assert offered(references) == [("asreview", 1, 1, 0)]
    assert choices(references, "asreview") == ["include", "exclude", None]


def test_several_votes_in_one_cell_count_only_if_they_agree(reading):
    cells = "Exclude; Include", "included,excluded", "Exclude / Exclude", "Exclude; included children", "Include: no"
    references = reading("title,Decision\n" + "".join(f'Tea,"{cell}"\n' for cell in cells)).references
    assert [decision_in(reference, "field:Decision") for reference in references] == [
        Brought("maybe"),
        Brought("maybe"),
        Brought("exclude"),
        Brought("exclude", reason="included children"),
        None,
    ]


@pytest.mark.parametrize("cells", [("1", "0", "?", ""), ("Yes", "NO", "unsure", "NA"), ("1E+00", "0.0", "Maybe", "-1")])
def test_a_column_of_decisions_can_be_picked(reading, cells):
    references = reading("title,Ann's view\n" + "".join(f"Tea,{cell}\n" for cell in cells)).references
    assert offered(references) == [("field:Ann's view", 1, 1, 1)]
    assert choices(references, "field:Ann's view") == ["include", "exclude", "maybe", None]


@pytest.mark.parametrize("column", ["Excluded?", "Not relevant", "not_included"])
def test_a_yes_under_excluded_is_an_exclude(reading, column):
    references = reading(f"title,{column}\nTea,yes\nNaps,0\nMoss,Excluded\n").references
    assert choices(references, f"field:{column}") == ["exclude", "include", "exclude"]


def test_a_column_kept_by_hand_may_hold_reasons_and_remarks(reading):
    references = reading("title,Decision\nTea,Exclude - wrong animal\nNaps,ask Bo\nMoss,Include (new)\n").references
    assert offered(references) == [("field:Decision", 1, 1, 0)]
    assert [decision_in(reference, "field:Decision") for reference in references] == [
        Brought("exclude", reason="wrong animal"),
        None,
        Brought("include", note="new"),
    ]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Issue", "10"),
        ("Times cited", "10"),
        ("Rank", "012"),
        ("Label", "123"),
        ("Wave", "11"),
        ("View", ["yes", "ask"]),
    ],
)
def test_other_columns_are_not_offered(reading, name, cells):
    assert not sources(reading(f"title,{name}\n" + "".join(f"Tea,{cell}\n" for cell in cells)).references)


@pytest.mark.parametrize("format", FILES)
def test_a_plain_export_offers_none(reading, format):
    assert not sources(reading(FILES[format]).references)


def exported(format, rows):
    rows = [(Reference("Tea"), values) for values in rows]
    columns = ["decision", "decided_by", "reviewer", "reason", "note", "llm_verdict"]
    if format == "xlsx":
        return b"".join(write_xlsx(rows, columns))
    return "".join(write_ris(rows) if format == "ris" else write_csv(rows, columns))


WORDS = st.lists(st.sampled_from(["=1", "a;", "note:", "|", "\\|", '"c"', "é"]), max_size=4).map(" ".join)


@pytest.mark.parametrize("format", ["ris", "csv", "xlsx"])
@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.builds(Brought, st.sampled_from(["include", "exclude", "maybe"]), WORDS, WORDS, WORDS))
def test_our_export_brings_back_people_s_decisions_and_not_the_ai_s(reading, format, made):
    own = {"decision": made.choice, "decided_by": "person", "reviewer": made.by, "llm_verdict": "include"}
    others = [{"decision": "exclude", "decided_by": "AI", "llm_verdict": "exclude"}, {"decision": "unread"}]
    references = reading(exported(format, [own | {"reason": made.reason, "note": made.note}, *others])).references
    assert [source.key for source in sources(references)] == ["recallibrate"]
    assert [decision_in(reference, "recallibrate") for reference in references] == [made, None, None]


def test_a_note_cannot_change_the_decision(reading):
    values = {"decision": "include", "decided_by": "person", "note": "not | decision: exclude"}
    assert choices(reading(exported("ris", [values])).references, "recallibrate") == ["include"]
