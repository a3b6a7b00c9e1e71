import json
from dataclasses import asdict

import pytest

from extraction.numbers.results import Result
from screening.documents.document import Document
from screening.documents.reading import read_text
from tests.extraction.numbers.layouts import ARMS, BINARY, CONTINUOUS, ENROLLED, table
from tests.extraction.numbers.test_reader import PAIN, SHIVERING, ask, numbers
from tests.screening.documents.trial import JATS


def printed_at(document, value):
    return [document.text_at(place.block, place.cell)[place.start : place.end] for place in value.places]


@pytest.mark.parametrize("layout", BINARY)
def test_right_counts_are_verified(layout):
    result = ask(BINARY[layout], "Shivering", SHIVERING)
    assert (result.status, numbers(result)) == ("verified", SHIVERING)


@pytest.mark.parametrize("layout", CONTINUOUS)
def test_right_means_are_verified(layout):
    assert ask(CONTINUOUS[layout], "Pain", PAIN).status == "verified"


def test_each_value_leads_to_its_characters():
    document = CONTINUOUS["times under arms"]
    values = ask(document, "Pain", PAIN).values
    assert {name: printed_at(document, value) for name, value in values.items()} == {
        name: [str(number)] for name, number in PAIN.items()
    }


@pytest.mark.parametrize(
    ("layout", "wrong", "cause"),
    [
        ("times as rows", {"mean1": 5.1, "sd1": 1.2, "mean2": 5.0, "sd2": 1.3}, "another time point"),
        ("times as rows", {"mean1": 3.0, "sd1": 1.2, "mean2": 3.9, "sd2": 1.5}, "another time point"),
        ("plus or minus", {"mean1": 7.0, "sd1": 2.0, "mean2": 6.1, "sd2": 1.9}, "another outcome"),
        ("plus or minus", {"mean1": 3.6, "sd1": 1.4, "mean2": 2.4, "sd2": 1.1}, "another group"),
        ("plus or minus", {"mean1": 9.9}, "but not the other"),
    ],
)
def test_a_repair_is_left_to_check_with_the_proposal_beside_it(layout, wrong, cause):
    result = ask(CONTINUOUS[layout], "Pain", PAIN | wrong)
    assert (result.status, numbers(result)) == ("check", PAIN)
    assert cause in result.reason
    assert numbers(result.alternatives[-1]) == PAIN | wrong


def test_a_third_arm_is_not_taken_for_the_intervention():
    assert (
        numbers(ask(BINARY["a third arm and a total"], "Shivering", SHIVERING | {"events1": 9, "n1": 41})) == SHIVERING
    )


def test_those_analysed_replace_those_randomised():
    result = ask(read_text(JATS), "Pain at rest", PAIN | {"n1": 42, "n2": 40})
    assert numbers(result) == PAIN
    assert "the intervention's size from 42 to 40" in result.reason


def test_a_size_from_the_rows_own_note_is_kept():
    document = table(ARMS, "Painᵃ | 2.4 (1.1) | 3.6 (1.4)", note="ᵃOnly 33 and 31 could answer.")
    result = ask(document, "Pain", PAIN | {"n1": 33, "n2": 31})
    assert (result.status, numbers(result)["n1"]) == ("check", 33)


def test_the_time_point_asked_for_beats_the_last():
    assert numbers(ask(CONTINUOUS["times as rows"], "Pain", time_point="14 days"))["mean1"] == 3.0


def test_a_time_point_that_is_not_reported_is_never_verified():
    assert ask(CONTINUOUS["times as rows"], "Pain", PAIN, time_point="1 year").status == "check"


def test_an_se_taken_for_an_sd_is_converted_with_its_working():
    document = CONTINUOUS["SE"]
    sd = ask(document, "Pain", PAIN | {"sd1": 0.174, "sd2": 0.227}).values["sd1"]
    assert (sd.working, printed_at(document, sd)) == ("SE 0.174 × √40 = 1.1005", ["0.174", "40"])


def test_a_slip_in_a_count_from_a_percentage_is_put_right():
    events = ask(BINARY["percent only"], "Shivering", SHIVERING | {"events2": 16}).values["events2"]
    assert (events.number, events.working) == (15, "39.5% of 38 = 15.01, so 15")


def test_a_percentage_that_many_counts_give_is_not_proof():
    result = ask(table("| Socks (n=900) | Usual care (n=900)", "Shivering | 15% | 39%"), "Shivering")
    assert (result.status, result.values["events1"].estimated) == ("check", True)


def test_a_percentage_that_does_not_fit_its_count_is_doubted():
    result = ask(table(ARMS, "Shivering | 6 (21.4%) | 15 (39.5%)"), "Shivering", SHIVERING)
    assert (result.status, result.reason) == ("check", "A percentage does not fit its count and group size.")


def test_a_lopsided_interval_gives_no_sd():
    assert "sd1" not in ask(table(ARMS, "Pain, mean (95% CI) | 2.4 (2.1, 3.9) | 3.6 (3.1, 5.9)"), "Pain").values


def test_medians_are_no_means_but_give_a_marked_estimate():
    document = table(ARMS, "Pain, median (IQR) | 2 (1–4) | 4 (2–5)")
    result = ask(document, "Pain", {"mean1": 2, "mean2": 4})
    estimate = result.alternatives[0].values
    assert (result.status, numbers(result)) == ("missing", {"n1": 40, "n2": 38})
    assert [(estimate[name].number, estimate[name].estimated) for name in ("mean1", "sd1")] == [
        (pytest.approx(2.355, abs=1e-3), True),
        (pytest.approx(2.307, abs=1e-3), True),
    ]


def test_numbers_that_are_nowhere_are_kept_unproven():
    result = ask(read_text("Nothing of note happened."), "Shivering", SHIVERING)
    assert (result.status, numbers(result)) == ("check", SHIVERING)
    assert not any(value.places for value in result.values.values())


def test_counts_summed_over_two_arms_keep_their_summed_size():
    summed = SHIVERING | {"events1": 15, "n1": 81}
    result = ask(BINARY["a third arm and a total"], "Shivering", summed)
    assert (result.status, numbers(result), numbers(result.alternatives[0])) == ("check", summed, SHIVERING)


def test_a_remainder_is_not_replaced_by_the_count_that_it_came_from():
    spared = SHIVERING | {"events1": 34, "events2": 23}
    assert numbers(ask(BINARY["count and percent"], "Freedom from shivering", spared)) == spared


def test_another_outcomes_percentage_does_not_rewrite_a_count():
    document = read_text(f"{ENROLLED}Nausea (6% vs 15%) was rarer with socks than with usual care.")
    assert numbers(ask(document, "Shivering", SHIVERING, type="binary")) == SHIVERING


def test_two_rows_that_fit_alike_are_both_shown():
    result = ask(table(ARMS, "Pain, left | 2.4 ± 1.1 | 3.6 ± 1.4", "Pain, right | 1.4 ± 1.0 | 2.6 ± 1.2"), "Pain")
    assert result.status == "check"
    assert {numbers(each)["mean1"] for each in (result, *result.alternatives)} == {2.4, 1.4}


def test_other_trials_numbers_in_the_discussion_are_left_alone():
    text = "Discussion\nElsewhere shivering occurred in 6/40 with warm socks and 15/38 with usual care."
    assert ask(read_text(text), "Shivering").status == "missing"


@pytest.mark.parametrize(
    ("document", "cause"), [(read_text(JATS), "only in a picture: “Figure 1."), (Document((), scanned=True), "a scan")]
)
def test_what_cannot_be_read_is_reported(document, cause):
    result = ask(document, "Skin temperature")
    assert result.status == "missing"
    assert cause in result.reason


def test_a_result_survives_storage():
    result = ask(CONTINUOUS["times as rows"], "Pain", PAIN | {"n1": 42})
    assert Result.from_json(json.loads(json.dumps(asdict(result)))) == result


def test_one_mean_may_be_that_of_each_group():
    document = read_text(f"{ENROLLED}Mean ± SD pain was 2.4 ± 1.1 in each group.")
    assert ask(document, "Pain", PAIN | {"mean2": 2.4, "sd2": 1.1}).status == "verified"
