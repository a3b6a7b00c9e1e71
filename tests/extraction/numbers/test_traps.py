"""Invented reports that print the proposed numbers for both arms, but not as the answer to the question."""

import pytest

from extraction.numbers.extracting import check
from extraction.numbers.results import Question, infer_type
from screening.documents.reading import read_text
from tests.extraction.numbers.layouts import ARMS, BINARY, CONTINUOUS, ENROLLED, SD, UNSIZED, table
from tests.extraction.numbers.test_doubts import COUNTS, MEANS, joined
from tests.extraction.numbers.test_reader import PAIN, SHIVERING, ask, numbers
from tests.extraction.numbers.test_verifying import printed_at

SAID = "pain was 2.4 (SD 1.1) with socks and 3.6 (SD 1.4) with usual care."
BOTH = "6 of 40 given socks and 15 of 38 given usual care"
ROW = f"Pain | {MEANS}"

NO_PAIN = {
    "after a sentence on the baseline": read_text(f"{ENROLLED}The groups were alike at baseline. Mean {SAID}"),
    "on admission": read_text(f"{ENROLLED}On admission, mean {SAID}"),
    "with the ages": read_text(f"{ENROLLED}Mean age was 51 and 52 years, and mean {SAID}"),
    "under the ages": table(ARMS, "Age | 50 (9) | 51 (8)", ROW, caption="Table 1. The two groups", note=SD),
    "before treatment": table(ARMS, ROW, caption="Table 1. Outcome measures before treatment", note=SD),
    "its duration": table(ARMS, f"Duration of pain | {MEANS}", note=SD),
    "named only in the caption": table(ARMS, f"Mood | {MEANS}", caption="Table 2. Mood and pain", note=SD),
    "one sex": read_text(f"{ENROLLED}Half were women. In men, mean {SAID}"),
    "one sex's rows": table(ARMS, "Women>3", ROW, note=SD),
    "one age's rows": table(ARMS, "Outcomes>3", "Aged ≥65>3", ROW, note=SD),
    "some of those enrolled": read_text(f"{ENROLLED}In all, in patients older than 65, mean {SAID}"),
    "per protocol": table(ARMS, ROW, note=SD, caption="Table 3. Per-protocol analysis"),
    "after crossing over": table(ARMS, ROW, note=SD, caption="Table 4. Outcomes after crossover"),
    "after exclusions": table(UNSIZED, ROW, note=SD, text=f"{ENROLLED}Nine were excluded from the analysis."),
    "with some missing": table(ARMS, ROW, note=f"{SD} Scores were missing for 7 patients."),
    "where only SEs are named": table(ARMS, ROW, text="Weight was 70 ± 2 kg (mean and SEM)."),
    "with a range": table(ARMS, ROW, note="Mean (range)."),
    **{
        f"with {spread}": table(ARMS, "Pain | 2.4 ± 1.1 | 3.6 ± 1.4", note=f"Means {spread}.")
        for spread in ("± 90% CI", "+/- confidence interval", "± 2 SD", "± 1.96 SE", "(variance)", "(%CV)")
    },
    "other powers of ten": table(ARMS, "Pain | 2.4 ± 1.1 × 10⁶ | 3.6 ± 1.4 × 10⁵", note=SD),
    "other units of time": table(ARMS, "Pain | 2.4 ± 1.1 h | 3.6 ± 1.4 days", note=SD),
    "arrows for signs": table(ARMS, "Pain | ↓2.4 ± 1.1 | ↑3.6 ± 1.4", note=SD),
    "two measures in a cell": table(ARMS, "Pain | 2.4 ± 1.1/40 ± 9 | 3.6 ± 1.4/38 ± 8", note=SD),
    "transformed": table(ARMS, ROW, note="Log-transformed mean (SD)."),
    "a combination": table("| Socks + hat (n=40) | Usual care (n=38)", ROW, note=SD),
    "healthy controls": table("| Socks (n=40) | Healthy controls (n=38)", ROW, note=SD),
    "one arm twice": read_text(f"{ENROLLED}With socks, pain fell after treatment (2.4 ± 1.1 vs 3.6 ± 1.4 before)."),
    "rows in one cell": table(ARMS, "Pain | 2.4 ± 1.1 1.0 ± 0.5 | 3.6 ± 1.4 2.0 ± 0.9", note="Mean ± SD."),
    "earlier than the text": joined(
        table(ARMS, f"Pain at 1 week | {MEANS}", note=SD),
        read_text("At 12 months, mean pain was 4.4 (SD 1.2) with socks and 4.6 (SD 1.3) with usual care."),
    ),
}
NO_SHIVERING = {
    **{f"then {rest}": table(ARMS, f"Shivering | 6{rest} | 15{rest}") for rest in (":45", "h30", ". 4", " in 90")},
    "a history": table(ARMS, f"History of shivering | {COUNTS}"),
    "a cause of withdrawal": table(ARMS, f"Withdrew because of shivering | {COUNTS}"),
    "one of two": table(ARMS, f"Shivering and nausea | {COUNTS}"),
    "in a composite": read_text(f"A fall in glucose with no shivering occurred in {BOTH}."),
    "one of two in a sentence": read_text(f"Nausea or shivering occurred in {BOTH}."),
    "a cause of stopping": read_text(f"Treatment was stopped because of shivering in {BOTH}."),
    "denied": read_text(f"In all, {BOTH} did not have shivering."),
    "resolved": read_text(f"Shivering resolved in {BOTH}."),
    "another trial's": read_text(f"In an earlier trial, shivering occurred in {BOTH}."),
    "episodes": table(ARMS, "Shivering | 6 | 15", caption="Table 4. Number of adverse events"),
    "a rate": table(ARMS, "Shivering, per 100 person-years | 6 | 15"),
    "percentages by the note": table(ARMS, "Shivering | 6 | 15", note="Values are percentages."),
    "a survival estimate": table(ARMS, "Shivering, Kaplan–Meier estimate | 15.0% | 39.5%"),
    "a third answer": table(UNSIZED, "Shivering>3", "Yes | 6 | 15", "No | 34 | 23", "Unknown | 3 | 2"),
}


@pytest.mark.parametrize(
    ("traps", "outcome", "wrong", "trap"),
    [(NO_PAIN, "Pain", PAIN, trap) for trap in NO_PAIN]
    + [(NO_SHIVERING, "Shivering", SHIVERING, trap) for trap in NO_SHIVERING],
    ids=[*NO_PAIN, *NO_SHIVERING],
)
def test_neither_reader_gets_them_verified(traps, outcome, wrong, trap):
    for result in (ask(traps[trap], outcome, wrong), ask(traps[trap], outcome)):
        assert result.status != "verified" or numbers(result) != wrong


@pytest.mark.parametrize(
    ("asked", "row"),
    [
        ("Back pain", "Knee pain"),
        ("Pain intensity", "Pain interference"),
        ("Length of hospital stay", "Length of ICU stay"),
        ("Change in pain", "Pain"),
        ("Pain at week 12, 30 min after the dose", "Pain at week 24, 30 min"),
    ],
)
def test_a_name_that_differs_in_one_word_is_left_to_check(asked, row):
    assert ask(table(ARMS, f"{row} | {MEANS}", note=SD), asked, PAIN).status == "check"


def test_a_subgroup_that_is_asked_for_needs_its_own_sizes():
    assert ask(table(ARMS, "Women>3", ROW, note=SD), "Pain in women", PAIN).status == "verified"
    assert ask(table(UNSIZED, "Women>3", ROW, note=SD, text=ENROLLED), "Pain in women", PAIN).status == "check"


def test_the_arm_that_is_compared_with_comes_second():
    document = read_text(f"{ENROLLED}Compared with usual care, socks lowered mean ± SD pain (2.4 ± 1.1 vs 3.6 ± 1.4).")
    swapped = PAIN | {"mean1": 3.6, "sd1": 1.4, "mean2": 2.4, "sd2": 1.1}
    assert (ask(document, "Pain", PAIN).status, ask(document, "Pain", swapped).status) == ("verified", "check")


def test_the_headings_treatment_and_control_follow_the_arm_that_is_passive():
    document = table("| Treatment (n=38) | Control (n=40)", "Shivering | 15 | 6")
    assert numbers(check(document, Question("No socks", "Blanket", "Shivering"), {})) == SHIVERING
    assert check(document, Question("Socks", "Blanket", "Shivering"), {}).status == "check"


def test_a_size_from_a_note_or_a_sum_has_its_source():
    noted, summed = CONTINUOUS["sizes in the row's note"], BINARY["yes and no with no size"]
    assert printed_at(noted, ask(noted, "Pain").values["n2"]) == ["38"]
    size = ask(summed, "Shivering").values["n1"]
    assert (size.working, printed_at(summed, size)) == ("6 + 34 = 40", ["6", "34"])


@pytest.mark.parametrize(
    ("outcome", "kind"),
    [("Shivering", "binary"), ("Pancreatitis", "binary"), ("Shivering score", "continuous"), ("Pain", "continuous")],
)
def test_a_name_suggests_its_type(outcome, kind):
    assert infer_type(outcome) == kind


def test_a_table_that_gives_a_sentences_numbers_to_the_other_arms_is_a_rival():
    document = table(ARMS, "Pain | 3.6 (1.4) | 2.4 (1.1)", note=SD, text=f"{ENROLLED}At 6 months, mean {SAID}")
    assert ask(document, "Pain at 6 months", PAIN).status == "check"
