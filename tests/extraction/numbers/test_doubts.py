"""Invented reports in which a wrong number looks right, and a right one looks wrong."""

import pytest

from screening.documents.reading import read_text
from tests.extraction.numbers.layouts import ARMS, BINARY, CONTINUOUS, ENROLLED, SD, table
from tests.extraction.numbers.test_reader import PAIN, SHIVERING, ask, numbers

MEANS, OTHERS, COUNTS = "2.4 (1.1) | 3.6 (1.4)", "4.4 (1.2) | 4.6 (1.3)", "6 (15.0) | 15 (39.5)"
OTHER = PAIN | {"mean1": 4.4, "sd1": 1.2, "mean2": 4.6, "sd2": 1.3}
SENTENCE = "pain was 2.4 ± 1.1 with socks and 3.6 ± 1.4 with usual care."


def joined(*documents):
    return type(documents[0])(tuple(block for document in documents for block in document.blocks))


@pytest.mark.parametrize(
    ("asked", "row"),
    [
        ("Shivering", "No shivering"),
        ("Shivering", "Shivering episodes"),
        ("Shivering", "Shivering or nausea"),
        ("Shivering or nausea", "Shivering"),
        ("Freedom from shivering", "Shivering"),
        ("Severe shivering", "Shivering"),
        ("Type 1 shivering", "Type 2 shivering"),
        ("Shivering at 6 months", "Shivering"),
    ],
)
def test_a_row_with_a_like_name_is_kept_but_not_verified(asked, row):
    result = ask(table(ARMS, f"{row} | {COUNTS}"), asked, SHIVERING)
    assert (result.status, numbers(result)) == ("check", SHIVERING)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (table(ARMS, f"Pain | {MEANS}", note=SD, caption="Table 3. Subgroup with diabetes"), "subgroup"),
        (read_text(f"{ENROLLED}Among women, {SENTENCE}"), "subgroup"),
        (read_text(f"<p>{ENROLLED}</p><sec><title>Baseline data</title><p>Mean {SENTENCE}</p></sec>"), "time point"),
        (table(ARMS, f"Painᵃ | {MEANS}", note=f"{SD} ᵃn = 33 and n = 31."), "other group sizes"),
        (table(ARMS, f"Pain | {MEANS}", note="Geometric mean (SD)."), "geometric"),
        (table(ARMS, f"Pain | {MEANS}", note="Least-squares means."), "adjusted"),
        (table(ARMS, "Pain, median (IQR) | 2 (1-3) | 3 (2-4)", f"Pain relief, mean (SD) | {MEANS}"), "Other numbers"),
        (table("| Socks (n=45) | Usual care (n=44)", f"Pain | {MEANS}", note=SD), "readings differ"),
        (
            read_text(
                f"{ENROLLED}With socks and usual care, mood and pain were 2.4 ± 1.1 vs 3.6 ± 1.4 and 4.4 ± 1.2 vs "
                "4.6 ± 1.3, respectively."
            ),
            "only their order",
        ),
    ],
)
def test_a_proposal_that_is_printed_may_still_be_unproven(document, cause):
    result = ask(document, "Pain", PAIN)
    assert result.status == "check"
    assert cause in result.reason


def test_the_same_count_in_two_populations_is_left_to_check():
    document = table("| Socks | Usual care", "Shivering>3", "ITT | 6/42 | 15/41", "PP | 6/40 | 15/38")
    assert ask(document, "Shivering", SHIVERING).status == "check"


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("T1", "T2"),
        ("Visit 1", "Visit 2"),
        ("W0", "W12"),
        ("First day", "Third postoperative day"),
        ("Week 4", "Follow-up"),
        ("1 day before surgery", "2 h after surgery"),
        ("Baseline, in the past 3 months", "Week 4"),
    ],
)
def test_only_the_last_time_is_verified(earlier, later):
    document = table(ARMS, "Pain>3", f"{earlier} | {OTHERS}", f"{later} | {MEANS}", note=SD)
    assert ask(document, "Pain", PAIN).status == "verified"
    assert ask(document, "Pain", OTHER).status == "check"
    assert numbers(ask(document, "Pain")) == PAIN


@pytest.mark.parametrize(
    ("asked", "row", "other"),
    [("Pain at the end of treatment", "Post-treatment", "Follow-up"), ("Reduction in pain", "Change", "Week 4")],
)
def test_a_time_that_answers_the_question_is_not_replaced(asked, row, other):
    document = table(ARMS, "Pain>3", f"{row} | {MEANS}", f"{other} | {OTHERS}", note=SD)
    assert numbers(ask(document, asked, PAIN)) == PAIN


@pytest.mark.parametrize("note", ["ᵃMedian (IQR).", "ᵃAdjusted mean (SE)."])
def test_another_rows_note_says_nothing_of_this_one(note):
    result = ask(table(ARMS, f"Pain | {MEANS}", f"Stayᵃ | {OTHERS}", note=note), "Pain", PAIN)
    assert (result.status, numbers(result)) == ("verified", PAIN)


def test_a_subgroups_table_is_no_rival_to_the_whole_trials():
    part = table("| Socks (n=12) | Usual care (n=11)", f"Pain | {OTHERS}", note=SD, caption="Table 1. Smokers")
    document = joined(part, table(ARMS, f"Pain | {MEANS}", note=SD))
    result = ask(document, "Pain")
    assert (result.status, numbers(result)) == ("verified", PAIN)
    assert ask(document, "Pain", OTHER | {"n1": 12, "n2": 11}).status == "check"


def test_a_sentence_that_repeats_the_baseline_table_is_of_the_baseline():
    document = table(ARMS, f"Pain | {MEANS}", caption="Table 1. Baseline data", note=SD, text=f"Mean {SENTENCE}")
    assert (ask(document, "Pain").status, ask(document, "Pain", PAIN).status) == ("missing", "check")


@pytest.mark.parametrize(
    "document",
    [
        table("| Total (n=78) | Socks (n=40) | Blanket (n=38)", f"Pain | 3.0 (1.3) | {MEANS}", note=SD),
        read_text(f"{ENROLLED}Pain was lower in the socks group (2.4 ± 1.1 vs 3.6 ± 1.4)."),
    ],
)
def test_an_unnamed_arm_takes_a_second_reader(document):
    assert (ask(document, "Pain").status, ask(document, "Pain", PAIN).status) == ("missing", "verified")


@pytest.mark.parametrize(
    ("document", "outcome"),
    [
        (CONTINUOUS["a sentence"], "Pain"),
        (CONTINUOUS["times as rows"], "Pain"),
        (CONTINUOUS["CI"], "Pain"),
        (CONTINUOUS["SE named elsewhere"], "Pain"),
        (BINARY["versus"], "Shivering"),
    ],
)
def test_the_reader_alone_verifies_nothing_that_it_had_to_assume(document, outcome):
    assert ask(document, outcome).status == "check"


def test_episodes_give_way_to_people():
    result = ask(BINARY["count and percent"], "Shivering", SHIVERING | {"events1": 44, "events2": 70})
    assert (result.status, numbers(result)) == ("check", SHIVERING)


def test_sizes_are_not_replaced_from_a_row_that_matches_by_chance():
    document = table("| Smokers (n=28) | Others (n=20)", "Shivering at home | 6 | 15")
    assert numbers(ask(document, "Shivering", SHIVERING)) == SHIVERING
