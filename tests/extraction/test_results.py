"""Proposals, people's entries, and what stands."""

import csv
import io
import random

import pytest

from extraction.models import Entry
from extraction.results.typed import value_of
from tests.extraction.desk import (
    SHIVERING,
    add_outcome,
    add_trials,
    analysis,
    article,
    counts,
    enter,
    inputs,
    opened,
    read,
    result,
    save_form,
)
from tests.screening.team import work


@pytest.fixture
def outcome(lead):
    add_trials(lead, Oslo=article("Oslo"))
    added = add_outcome(lead)
    read(lead, added)
    return added


def numbers(outcome):
    return {name: figure.number for name, figure in result(outcome).figures.items()}


def test_one_click_draws_a_draft_which_confirming_makes_final(lead, reviewer):
    add_trials(lead, Oslo=article("Oslo"), Lima=article("Lima", 4, 9), Pune=b"An invented protocol, with no results.")
    outcome = add_outcome(lead)
    assert reviewer.post("read-outcome", outcome.pk, plot="").request["PATH_INFO"] == lead.url("analysis", outcome.pk)
    page = reviewer.text("analysis", outcome.pk)
    assert "Draft." in page
    assert "from 2 studies with 180 participants" in page
    listed = reviewer.text("outcome", outcome.pk)
    assert listed.index(">Pune<") < listed.index(">Lima<")

    enter(reviewer, outcome, "Oslo")
    enter(reviewer, outcome, "Lima")
    assert b"Draft" in lead.get("analysis-file", outcome.pk, "forest", "svg").content
    enter(reviewer, outcome, "Pune", absent="", note="It is a protocol.")
    assert b"Draft" not in lead.get("analysis-file", outcome.pk, "forest", "svg").content
    page = reviewer.text("analysis", outcome.pk)
    assert "Draft." not in page
    assert "A person found no usable result. It is a protocol." in page


def test_a_correction_outlasts_a_new_run_and_the_history_has_both(lead, outcome):
    enter(lead, outcome)
    enter(lead, outcome, events1="9")
    lead.post("add-articles", result(outcome).trial.key, text=article("Oslo, again", 3).decode())
    read(lead, outcome)
    assert (result(outcome).state, numbers(outcome)) == ("confirmed", counts(9))
    page = lead.text("result", outcome.pk, result(outcome).trial.key)
    assert all(f"{events}/40 v 20/50" in page for events in (3, 8, 9))
    with pytest.raises(TypeError):
        Entry.objects.first().save()


def test_documents_that_disagree_are_shown_and_not_voted_away(lead, outcome):
    lead.post("add-articles", result(outcome).trial.key, text=article("Oslo, again", 3).decode())
    work()
    assert result(outcome).state == "check"
    assert "Its documents give different numbers." in result(outcome).reason


def test_a_number_keeps_a_source_only_where_it_is_printed(lead, outcome):
    found = result(outcome).figures["events2"]
    pick = f"{found.document} {found.places[0].anchor} {found.places[0].start}"
    enter(lead, outcome, events1="20", events1_pick=pick, n1="41", n1_pick=pick, n2_pick=f"{found.document} b99-c9 0")
    figures = result(outcome).figures
    assert figures["events1"].quote == "Shivering, n (%) | Usual care (n = 50): 20 (40.0)"
    assert (figures["n1"].places, bool(figures["n2"].places)) == ((), True)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"events1": "41"}, "more events (41) than participants (40)"),
        ({"n2": ""}, "It lacks the comparator group"),
        ({"events1": "nan"}, "is not a number"),
        ({"n1": "2.743"}, "is not a whole number"),
        ({"events3": "4"}, "It lacks the intervention group"),
        ({"events1": "20%", "n1": ""}, "needs the arm"),
    ],
)
def test_impossible_numbers_are_refused_with_the_cause(lead, outcome, typed, cause):
    assert cause in enter(lead, outcome, **typed).text
    assert not Entry.objects.exists()


def test_typed_statistics_are_worked_out(lead, outcome):
    enter(lead, outcome, events1="25%")
    assert result(outcome).figures["events1"].working == "25% of 40 = 10.00, so 10"
    assert "10 was worked out from another group size" in enter(lead, outcome, n1="80").text
    assert value_of("SE 0.5", "sd", 16).number == 2
    assert value_of("95% CI −1.96 to 1.96", "sd", 100).number == pytest.approx(10, abs=0.001)
    with pytest.raises(ValueError, match="thousands or decimals"):
        value_of("1,234", "mean", 10)


def test_counts_are_read_however_their_thousands_are_marked():
    chance = random.Random(0)
    for count in (chance.randrange(10 ** chance.randint(1, 8)) for _ in range(200)):
        assert value_of(f"{count:,}".replace(",", chance.choice([",", " ", "\u202f", ""])), "n", None).number == count


def test_further_arms_share_the_comparator_once(lead, outcome):
    enter(lead, outcome, events3="2", n3="30")
    assert [row.study.numbers("binary") for row in analysis(outcome).rows] == [(10, 70, 20, 50)]


def test_two_people_who_save_at_once_make_a_conflict(lead, reviewer, outcome):
    first, second = opened(lead, outcome), opened(reviewer, outcome)
    first(events1="7")
    second(events1="9")
    assert result(outcome).state == "conflict"
    enter(reviewer, outcome, events1="7")
    assert (result(outcome).state, numbers(outcome)) == ("confirmed", counts(7))


def test_double_extraction_is_blind_everywhere_until_a_lead_settles_it(lead, reviewer, outcome, few):
    save_form(lead, double="on")
    second, key = lead.colleague("Second"), result(outcome).trial.key

    def sees(person, secret):
        pages = [("result", outcome.pk, key), ("outcome", outcome.pk), ("analysis", outcome.pk), ("export-entries",)]
        pages += [("analysis-file", outcome.pk, "data", "csv"), ("report",), ("trail",)]
        return any(secret in person.text(*page).replace(",", "") for page in pages)

    enter(reviewer, outcome, n1="98761")
    enter(reviewer, outcome, n1="98762")
    assert result(outcome).state == "pending"
    assert [sees(each, "98762") for each in (reviewer, second, lead)] == [True, False, False]
    assert "extractions that are still blind" in lead.text("archive")

    enter(second, outcome, n1="98763", seen=Entry.objects.last().pk)
    assert result(outcome).state == "conflict"
    assert [sees(each, "98762") for each in (second, lead)] == [False, True]
    assert analysis(outcome).draft

    enter(lead, outcome, n1="98762")
    assert (result(outcome).state, numbers(outcome)) == ("confirmed", counts(n1=98762))
    enter(second, outcome, n1="98763")
    assert result(outcome).state == "conflict"


def test_a_lead_is_one_of_the_two_and_agreement_settles(lead, reviewer, outcome, few):
    save_form(lead, double="on")
    enter(lead, outcome)
    assert result(outcome).state == "pending"
    enter(reviewer, outcome)
    assert result(outcome).state == "confirmed"
    assert "1 was extracted by two people, blind to each other" in lead.text("report")


def test_a_change_of_meaning_keeps_the_numbers_but_asks_for_them_again(lead, outcome):
    enter(lead, outcome, events1="9")
    lead.post("edit-outcome", outcome.pk, **SHIVERING | {"name": "Any shivering", "type": "binary", "same": "on"})
    assert result(outcome).state == "confirmed"
    late = opened(lead, outcome)
    lead.post("edit-outcome", outcome.pk, **SHIVERING | {"time_point": "day 2", "type": "binary"})
    assert (result(outcome).state, analysis(outcome).rows) == ("check", [])
    assert "changed the outcome meanwhile" in late().text
    enter(lead, outcome)
    assert numbers(outcome) == counts(9)


def test_the_type_is_inferred_from_the_name_then_the_documents_and_can_be_corrected(lead, outcome):
    assert add_outcome(lead, name="Mortality", type="").type == "binary"
    unclear = add_outcome(lead, name="Shivering grade", type="")
    assert unclear.type == "continuous"
    read(lead, unclear)
    assert result(unclear).summary == "8/40 v 20/50"
    pain = add_outcome(lead, name="Pain score", type="binary")
    lead.post("edit-outcome", pain.pk, **SHIVERING | {"name": "Pain score", "type": "continuous"})
    read(lead, pain)
    assert result(pain).summary == "2.4 (SD 1.1), n = 40 v 3.6 (SD 1.4), n = 50"


def test_the_export_has_each_number_with_its_source_and_no_formula(lead, outcome):
    enter(lead, outcome, note="=1+1")
    rows = {row["field"]: row for row in csv.DictReader(io.StringIO(lead.get("export-entries").text))}
    assert (rows["events1"]["number"], rows["events1"]["quote"]) == (
        "8",
        "Shivering, n (%) | Warm socks (n = 40): 8 (20.0)",
    )
    assert not rows["events1"]["note"].startswith("=")


def test_an_entry_that_is_sent_twice_counts_once(lead):
    add_trials(lead, Oslo=article("Oslo"))
    outcome = add_outcome(lead)
    save = opened(lead, outcome)
    save(**counts())
    enter(lead, outcome, **counts(events1=9))
    save(**counts())
    assert [each.numbers["events1"] for each in outcome.entries.all()] == [8, 9]


def test_a_new_outcome_is_read_at_once_and_a_size_can_be_picked_from_a_note(lead):
    noted = b"<table-wrap><table><tr><th/><th>Warm socks</th><th>Usual care</th></tr><tr><td>Shivering</td><td>8</td>"
    add_trials(
        lead, Oslo=noted + b"<td>20</td></tr></table><table-wrap-foot>Of 40 and 50.</table-wrap-foot></table-wrap>"
    )
    outcome = add_outcome(lead)
    work()
    source = result(outcome).trial.sources[0].digest
    enter(lead, outcome, n1="40", n2="50", n1_pick=f"{source} b0-c-1 3")
    assert (result(outcome).summary, result(outcome).figures["n1"].quote) == ("8/40 v 20/50", "Of 40 and 50.")


def test_an_entry_that_arrives_late_never_replaces_a_newer_one(lead):
    add_trials(lead, Oslo=article("Oslo"))
    outcome = add_outcome(lead)
    read(lead, outcome)
    late = opened(lead, outcome)
    enter(lead, outcome, events1=9)
    page = late(events1=7)
    assert "you have entered newer ones" in page.text
    assert result(outcome).summary == "9/40 v 20/50"
    lead.post("result", outcome.pk, result(outcome).trial.key, **inputs(page))
    assert (result(outcome).state, result(outcome).summary) == ("confirmed", "7/40 v 20/50")
