import itertools
import re
from collections import Counter

import pytest
from django.urls import reverse

from screening.models import Decision, Finish, Record, User
from screening.projects.changes import create_project
from screening.recall.checking import Check
from screening.templatetags.figures import at_least, percent
from tests.llm import scripted
from tests.screening.team import QUESTION, STUDIES, Person, eligible, ris, work
from tests.screening.test_flow import at_text

ELIGIBLE_TEXTS = [(reference.title, reference.abstract) for reference, reason in STUDIES if not reason]


def knowing(record):
    """A scripted LLM that stands in for a good one."""
    known = any(title in record and abstract in record for title, abstract in ELIGIBLE_TEXTS)
    return scripted.answer((0.95 if known else 0.005) + len(record) % 17 / 1000)


def decisions(person):
    return Counter((row["decision"], row["decided_by"]) for row in person.export())


def to_read(page):
    return int(re.search(r"Records to read</dt><dd>(\d+)", page)[1])


@pytest.fixture
def finished(lead, records):
    lead.post("apply-target", target=80)
    lead.screen_until(lambda fit: fit.evidence.can_finish)
    lead.post("finish")
    return Finish.objects.get()


def test_the_page_makes_sense_from_no_records_to_all_includes(lead):
    assert "Import records" in lead.text("recall")
    lead.upload(("a.ris", ris(STUDIES[:3])))
    assert "No include has been found yet" in lead.text("recall")
    for record, words in zip(lead.records(), ["<b>1 include</b>", "<b>2 includes</b>", "You can stop"], strict=True):
        lead.decide(record.pk, "include")
        assert words in lead.text("recall")


def test_the_slider_previews_and_changes_nothing_until_it_is_applied(lead, reviewer, records):
    lead.screen_until(lambda fit: (fit.review.label >= 0).sum() >= 60)
    low, high, everything = (to_read(reviewer.text("preview", target=target)) for target in (70, 95, 100))
    assert low < high <= everything == Record.objects.filter(status="unread").count()
    assert lead.fit.rules.target == 0.95
    lead.post("apply-target", target=70)
    assert lead.fit.evidence.to_read == low
    assert "Set the recall target to 70%" in lead.text("project")


@pytest.mark.parametrize("target", ["0", "101", "nan", ""])
def test_an_impossible_target_is_refused(lead, records, target):
    assert lead.post("apply-target", target=target).status_code == 400


def test_a_sample_has_the_size_ordered_and_can_only_grow(lead, records):
    lead.post("order-sample", size=40)
    lead.post("order-sample", size=10)
    assert "0 of 40</b> sampled" in lead.text("recall")


@pytest.mark.parametrize(("extension", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_figures_download_even_before_there_is_anything_to_draw(lead, records, extension, start):
    for name in ("curves", "reliability", "found"):
        assert lead.get("figure", name, extension, download="").content.startswith(start)


def test_finishing_records_the_evidence_and_lets_the_ai_exclude_the_rest(lead, records, finished):
    assert finished.met
    assert finished.evidence["lower"] >= finished.evidence["target"] == 0.8
    counts = decisions(lead)
    assert counts["include", "person"] >= 0.8 * sum(map(eligible, records))
    assert (
        counts["exclude", "AI"]
        == finished.evidence["total"] - counts["include", "person"] - counts["exclude", "person"]
    )
    assert counts["exclude", "AI"] > 0
    assert lead.hand() == []
    assert '<option value="unread">Excluded by the AI' in lead.text("records")
    assert "Reopen it" in lead.post("apply-target", target=99).text
    lead.post("reopen")
    assert decisions(lead)["unread", ""] == counts["exclude", "AI"]


def test_an_undo_reopens_screening_so_that_the_ai_does_not_exclude_the_record(lead, finished):
    while not Decision.objects.filter(choice="undo", record__status="unread"):
        lead.undo()
    assert not decisions(lead)["exclude", "AI"]


def test_a_changed_decision_that_the_evidence_counted_on_reopens_screening(lead, finished):
    lead.decide(Record.objects.filter(status="include").first().pk, "exclude")
    assert not decisions(lead)["exclude", "AI"]


def test_new_records_reopen_screening(lead, finished):
    lead.upload(("update.csv", b"title\nMusic before surgery\n"))
    assert not decisions(lead)["exclude", "AI"]
    assert "new records arrived" in lead.text("project")


def test_finishing_waits_for_the_last_decision_to_be_counted(lead, records):
    lead.decide(records[0].pk, "include")
    assert "Background work has not ended" in lead.post("finish", explanation="Now").text
    assert not Finish.objects.exists()


def test_finishing_does_not_ask_the_lead_to_wait_for_work_that_has_failed(lead, few):
    lead.project.jobs.filter(kind="refit").update(error="The disk is full.")
    assert "Background work has failed" in lead.post("finish", explanation="Out of time").text


def test_finishing_short_takes_a_reason_says_so_and_excludes_nothing_doubtful(lead, records):
    lead.decide(records[0].pk, "maybe")
    work()
    assert "say why" in lead.post("finish").text
    page = lead.post("finish", explanation="The funding ended").text
    assert "ended short of its recall target" in page
    assert "The funding ended" in page
    assert decisions(lead) == {("include", "AI"): len(records) - 1, ("maybe", "person"): 1}
    lead.post("reopen")
    assert decisions(lead)["unread", ""] == len(records) - 1


def test_a_maybe_must_be_settled_first(lead):
    lead.upload(("a.ris", ris(STUDIES[:2])))
    for record, choice in zip(lead.records(), ["include", "maybe"], strict=True):
        lead.decide(record.pk, choice)
    assert "1 not settled yet" in lead.text("recall")
    assert not lead.fit.evidence.can_finish


def test_an_audit_gives_its_cost_first_and_then_a_bound(lead, records):
    assert "more records to read" in lead.text("recall")
    lead.post("apply-target", target=80)
    lead.post("choose-evidence", stop="audit")
    lead.screen_until(lambda fit: fit.evidence.can_finish)
    draws = lead.fit.evidence.draws
    assert re.search(rf"{draws} random draws .* By the audit, recall is at least", lead.text("recall"))
    assert f"starts the audit over, after {draws} draws" in lead.text("uploads")
    lead.upload(("update.csv", b"title\nMusic before surgery\n"))
    assert "The audit started over" in lead.text("recall")


def test_a_raised_target_is_not_called_met_while_the_refit_is_on_its_way(lead, finished):
    lead.post("reopen")
    assert "You can stop" in lead.text("recall")
    page = lead.post("apply-target", target=99).text
    assert "Working out where you stand" in page
    assert "You can stop" not in page


def test_a_sampled_threshold_supports_finishing_until_its_scores_go_stale(lead, records, endpoint, server):
    server.script = knowing
    lead.start_run(endpoint)
    lead.post("apply-target", target=70)
    lead.post("choose-evidence", stop="threshold", size=130)
    check = Check(lead.fit)
    for record in itertools.compress(records, check.sample):
        lead.decide(record.pk, "include" if eligible(record) else "exclude")
    page = lead.text("recall")
    assert "Once all from there upwards is read, recall is at least" in page
    assert "Vouched for" not in page
    told = int(re.search(r"About (\d+) more records to read", page)[1])
    lead.post("choose-evidence", stop="estimate")
    assert told == pytest.approx(lead.fit.evidence.to_read, abs=2)
    lead.post("choose-evidence", stop="threshold")
    lead.screen_until(lambda fit: fit.evidence.can_finish)
    page = lead.text("recall")
    counts = Check(lead.fit).calibrated
    assert counts.tn + counts.fn == (~lead.fit.ai_includes[check.sample]).sum() > 0
    assert all(words in page for words in ("You can stop", "With a 95% margin", "Three-way split"))
    assert lead.get("figure", "split", "svg").status_code == 200
    lead.post("criteria", title="Music", question="Something else?")
    assert "no longer counts" in lead.text("recall")
    assert "say why" in lead.post("finish").text


def test_two_reviewers_get_cards_again_when_the_thresholds_model_changes(lead, reviewer, records, endpoint, server):
    server.script = knowing
    lead.start_run(endpoint)
    lead.post("apply-target", target=70)
    lead.post("choose-evidence", stop="threshold", size=130)
    lead.screen_until(lambda fit: fit.evidence.can_finish)
    lead.post("choose-modes", abstract="dual", text="dual")
    work()
    assert reviewer.hand() == []
    changed = {"name": "Local", "base_url": endpoint.base_url, "model": "another", "concurrency": 4}
    User.objects.update(is_site_admin=True)
    lead.client.post(reverse("edit-endpoint", args=[endpoint.pk]), changed)
    work()
    assert len(reviewer.hand()) == 2


def test_a_bound_is_not_final_while_a_maybe_is_open(lead, records):
    lead.screen_until(lambda fit: fit.evidence.can_finish)
    assert "That can fall" not in lead.text("recall")
    lead.decide(lead.hand()[0], "maybe")
    assert "That can fall once a lead settles 1 record" in lead.text("recall")


def test_a_sample_takes_back_its_records_that_were_passed_on(lead, records):
    Record.objects.filter(pk__in=[record.pk for record in records[:60]]).update(status="passed")
    lead.post("apply-target", target=90)
    work()
    lead.post("order-sample", size=40)
    fit = lead.fit
    assert fit.review.unread[Check(fit).sample].all()
    assert 20 <= fit.review.passed.sum() < 60


def test_a_sample_with_no_exclude_yet_still_has_its_page(lead, few, endpoint):
    lead.start_run(endpoint)
    work()
    lead.post("order-sample", size=len(few))
    for record in few:
        lead.decide(record, "include")
    assert "You can stop" in lead.text("recall")


def test_a_lead_reuses_the_calibration_of_their_own_like_project(lead, records, endpoint, server):
    server.script = knowing
    lead.start_run(endpoint)
    lead.post("order-sample", size=len(records))
    lead.screen_until(lambda fit: False)
    update = Person(lead.user, create_project(owner=lead.user, title="Update", question=QUESTION).project)
    update.upload(("search.ris", ris()))
    update.start_run(endpoint)
    stranger = update.colleague("Stranger", is_lead=True)
    assert "Reuse its calibration" not in stranger.text("recall")
    assert stranger.post("borrow", lead.project.pk).status_code == 404
    assert not update.fit.calibrator
    assert "reuse the calibration of “Music”" in update.text("project")
    update.post("borrow", lead.project.pk)
    assert (update.fit.borrowed, bool(update.fit.calibrator)) == ("in use", True)

    confident = len(update.export(lane="confirm"))
    page = update.text("recall")
    assert confident < to_read(page) < len(records)
    assert re.search(rf"confident of .*{confident} unread includes.* would save", page)
    update.post("pass-on")
    assert decisions(update)["include", "AI"] == confident > 0
    assert update.fit.evidence.found == 0
    update.post("take-back")
    assert decisions(update) == {("unread", ""): len(records)}


def test_shares_are_never_rounded_to_what_they_do_not_reach():
    assert [at_least(share) for share in (0.9499, 0.95, 0.57, 1)] == ["94.9%", "95%", "57%", "100%"]
    assert [percent(share) for share in (0.0004, 0.042, 0.996, 0.9999, None)] == [
        "<0.1%",
        "4.2%",
        "99.6%",
        ">99.9%",
        "–",
    ]


@pytest.mark.parametrize("status", ["unread", "exclude"])
def test_an_include_among_the_excluded_reopens_screening(lead, finished, status):
    lead.decide(Record.objects.filter(status=status).first().pk, "include")
    assert not decisions(lead)["exclude", "AI"]


@pytest.mark.parametrize("step", ["reopen", "take-back"])
def test_a_study_included_at_full_text_stays_included_when_screening_reopens(lead, few, step):
    lead.post("finish", explanation="Out of time")
    at_text(lead, few[0], "include")
    lead.post(step)
    assert [record.pk for record in Record.objects.included(lead.project)] == few[:1]
    assert decisions(lead)["unread", ""] == len(few) - 1


def test_the_ai_never_excludes_a_record_whose_full_text_was_judged(lead, finished):
    record = Record.objects.filter(status="unread").first().pk
    lead.decide(record, "include")
    at_text(lead, record, "include")
    lead.undo()
    work()
    lead.post("finish", explanation="If it is needed")
    assert Finish.objects.count() == 2
    assert Record.objects.included(lead.project).get().pk == record


def test_bulk_decisions_are_neither_called_read_nor_covered_by_the_target(lead, few):
    lead.bulk("exclude:Wrong outcome", few)
    work()
    lead.post("finish")
    statement = Finish.objects.get().statement
    assert "leaves out 12 records decided in bulk" in statement
    assert "People read 0 of 12" in statement
