from datetime import timedelta

import numpy as np
import pytest
from django.urls import reverse
from django.utils import timezone

from calibration.fit import Lane
from llm import prompt
from screening.ai.storing import copy_of, store
from screening.jobs import running
from screening.models import Answer, Endpoint, Job, Run
from screening.projects.changes import create_project
from tests.llm import scripted
from tests.screening.team import ELIGIBLE, QUESTION, STUDIES, Person, eligible, ris, work


def test_nothing_is_sent_until_the_lead_has_seen_where_and_how_much(lead, records, endpoint, server):
    server.requests.clear()
    page = lead.text("ai")
    assert f"will go to:</p> <ul><li><code>{server.base_url}</code>" in page
    assert "Tokens, about" in page
    assert not server.requests


def test_a_run_stores_each_answer_and_feeds_the_model(lead, records, endpoint, server):
    server.script = lambda record: scripted.answer(0.8 if "music" in record else 0.1)
    lead.start_run(endpoint)
    assert set(lead.fit.review.llm.round(6).tolist()) == {0.8, 0.1}
    answer = Answer.objects.filter(probability__gt=0.5).first()
    assert (answer.model, answer.run.prompt_version, answer.input_tokens) == (scripted.MODEL, prompt.VERSION, 100)
    assert '"answer":"Include"' in answer.raw
    assert Run.objects.get().state == "done"


def test_a_run_sends_only_what_was_agreed_and_never_the_same_record_twice(lead, endpoint, server, monkeypatch):
    monkeypatch.setattr(running, "TURN_SECONDS", 0.05)
    lead.upload(("a.ris", ris(STUDIES[:40])))
    server.requests.clear()
    lead.start_run(endpoint, 15)
    work()
    assert len(server.requests) == 15
    lead.start_run(endpoint)
    lead.upload(("later.ris", ris(STUDIES[40:50])))
    assert len(server.requests) == Answer.objects.count() == 40


def test_an_endpoint_changed_behind_the_leads_back_gets_nothing(lead, records, endpoint, server):
    server.requests.clear()
    agreed = lead.plan(endpoint)
    lead.post("start-run", **agreed)
    Endpoint.objects.update(model="another")
    work()
    assert Run.objects.get().state == "paused"
    assert "Nothing was sent" in lead.post("start-run", **agreed).text
    assert not server.requests


def test_a_paused_run_sends_nothing(lead, records, endpoint, server):
    server.requests.clear()
    lead.start_run(endpoint)
    lead.steer("pause")
    work()
    assert not server.requests


def test_an_empty_quota_pauses_the_run_and_it_resumes(lead, records, endpoint, server):
    server.script = scripted.in_turn(*[scripted.answer(0.5)] * 30, scripted.error(429, "insufficient_quota"))
    lead.start_run(endpoint)
    assert "The run paused itself" in lead.text("ai")
    assert Answer.objects.count() == Answer.objects.filter(cause="").count() == 30
    server.script, server.requests = lambda record: scripted.answer(0.5), []
    lead.steer("resume")
    work()
    assert len(server.requests) == len(records) - 30


def test_a_run_sits_out_an_outage_but_not_one_record_that_breaks_the_server(lead, endpoint, server):
    lead.upload(("a.csv", b"title\nPoison\nFine\n"))
    server.script = lambda record: scripted.error(500)
    lead.start_run(endpoint)
    assert "The run is waiting for the server" in lead.text("ai")
    assert not Answer.objects.exists()
    server.script = lambda record: scripted.error(500) if "Poison" in record else scripted.answer(0.5)
    Job.objects.update(not_before=None)
    assert lead.fit.review.unscorable.tolist() == [True, False]
    assert Run.objects.values_list("state", "cause").get() == ("done", "")


def test_a_run_waits_as_long_as_a_daily_limit_asks_and_pauses_after_days_of_silence(lead, endpoint, server):
    lead.upload(("a.csv", b"title\nOne\n"))
    server.script = lambda record: scripted.error(429, retry_after=5 * 3600)
    lead.start_run(endpoint)
    work()
    assert round((Job.objects.get(kind="llm").not_before - timezone.now()) / timedelta(hours=1)) == 5
    Run.objects.update(started_at=timezone.now() - timedelta(days=2))
    Job.objects.update(not_before=None)
    assert "The run paused itself" in lead.text("ai")


def test_a_run_does_not_go_on_alone_paying_for_replies_that_it_cannot_read(lead, endpoint, server, monkeypatch):
    monkeypatch.setattr("llm.client.FIRST_BACKOFF_SECONDS", 0)
    lead.upload(("a.csv", b"title\nOne\n"))
    server.script = lambda record: scripted.Reply('{"choices": [')
    lead.start_run(endpoint)
    assert "The run paused itself" in lead.text("ai")


def test_a_record_that_cannot_be_scored_goes_to_a_person_and_is_never_excluded(lead, records, endpoint, server):
    server.script = lambda record: scripted.refusal() if "melatonin" in record.lower() else scripted.answer(0.01)
    lead.screen_until(lambda fit: fit.calibrator)
    lead.start_run(endpoint)
    fit = lead.fit
    assert set(fit.lane[fit.review.unscorable & (fit.review.label < 0)]) == {Lane.DOUBTFUL}
    assert "The model refused" in lead.text("ai")
    lead.post("finish", explanation="Out of time")
    assert ("exclude", "AI") not in {(row["decision"], row["decided_by"]) for row in lead.export(q="melatonin")}


def test_new_criteria_make_the_scores_stale_until_they_are_given_again(lead, records, endpoint):
    lead.start_run(endpoint, 5)
    assert "stale:" not in lead.text("recall")
    lead.post("criteria", title="Music", question="Music for children?")
    assert "the criteria have changed" in lead.text("recall")
    lead.start_run(endpoint, 3)
    assert "stale:" not in lead.text("recall")
    assert (~np.isnan(lead.fit.review.llm)).sum() == 3


@pytest.fixture
def priced(site_admin, server):
    """Each scripted answer costs 0.01."""
    return site_admin.add_endpoint(server.base_url, input_price=100, output_price=0)


def test_a_run_stops_short_of_its_cap_and_goes_on_when_that_is_raised(lead, records, priced, endpoint):
    assert "A cap needs prices" in lead.text("plan-run", screener=endpoint.pk, mode="screener", cap=1)
    lead.start_run(priced, cap=0.5)
    assert "reached its spending cap" in lead.text("ai")
    assert 'step="any" value="0.5"' in lead.text("ai")
    assert 0.4 < Run.objects.get().cost <= 0.5
    lead.steer("resume")
    work()
    assert (Run.objects.get().state, Run.objects.get().cost) == ("done", pytest.approx(0.01 * len(records)))


def test_an_answer_that_comes_twice_is_stored_and_charged_once(lead, records, priced):
    lead.start_run(priced, 2)
    work()
    run, (kept, lost) = Run.objects.get(), Answer.objects.all()
    twice = [copy_of(kept), copy_of(lost)]
    lost.delete()
    for answer in twice:
        answer.cached = False
    store(run, twice)
    assert (Answer.objects.count(), Run.objects.get().cost) == (2, pytest.approx(0.03))


def test_a_cancelled_run_keeps_its_answers_and_cannot_be_resumed(lead, records, endpoint, server):
    server.script = scripted.in_turn(*[scripted.answer(0.5)] * 9, scripted.error(401))
    lead.start_run(endpoint)
    work()
    lead.steer("cancel")
    assert "is cancelled by now" in lead.steer("resume").text
    assert (~np.isnan(lead.fit.review.llm)).sum() == 9


def test_likely_includes_are_scored_first(lead, records, endpoint):
    lead.start_run(endpoint, 20)
    work()
    assert sum(eligible(answer.record) for answer in Answer.objects.all()) > 2 * 20 * len(ELIGIBLE) / len(records)


def test_an_identical_request_is_answered_from_the_cache(lead, records, priced, server):
    lead.start_run(priced)
    twin = Person(lead.user, create_project(owner=lead.user, title="Twin", question=QUESTION).project)
    twin.upload(("search.ris", ris()))
    server.requests.clear()
    twin.start_run(priced)
    assert not np.isnan(twin.fit.review.llm).any()
    assert (server.requests, twin.project.runs.get().cost) == ([], 0)


def test_scores_of_another_kind_never_join_a_calibration(lead, site_admin, records, endpoint, server):
    lead.start_run(endpoint, 5)
    work()
    server.logprobs = False
    site_admin.client.post(reverse("test-endpoint", args=[endpoint.pk]))
    assert "stale:" in lead.text("recall")
    lead.start_run(endpoint, 3)
    assert (~np.isnan(lead.fit.review.llm)).sum() == 3
    assert "scores come from stated probabilities" in lead.text("ai")


def test_a_batch_costs_half_and_what_it_left_undone_is_sent_again(lead, records, priced, server):
    server.batches.hold = True
    lead.start_run(priced, 30, batched="on")
    assert "A batch is with the provider" in lead.text("ai")
    server.batches.expire(after=10)
    server.batches.hold = False
    Job.objects.update(not_before=None)
    work()
    assert (Answer.objects.count(), len(server.batches.made), server.batches.files) == (30, 2, {})
    assert (Run.objects.get().state, Run.objects.get().cost) == ("done", pytest.approx(0.15))


def test_a_server_without_batches_can_still_be_used_without_them(lead, records, endpoint, server):
    server.batches = None
    lead.start_run(endpoint, 5, batched="on")
    assert "no Batch API" in lead.text("ai")
    assert "A batch is with" not in lead.text("ai")
    lead.steer("cancel")
    lead.start_run(endpoint, 5)
    assert (~np.isnan(lead.fit.review.llm)).sum() == 5


def test_a_batch_that_the_provider_lost_is_given_up_only_by_cancelling(lead, records, endpoint, server):
    server.batches.hold = True
    lead.start_run(endpoint, 5, batched="on")
    work()
    server.batches.made.clear()
    Job.objects.update(not_before=None)
    work()
    lead.steer("resume")
    assert "cancel the run to give the batch up" in lead.text("ai")
    assert not server.batches.made
    lead.steer("cancel")
    work()
    lead.start_run(endpoint, 5)
    assert (~np.isnan(lead.fit.review.llm)).sum() == 5


def test_a_batch_is_collected_through_an_endpoint_that_was_added_again(lead, site_admin, records, endpoint, server):
    server.batches.hold = True
    lead.start_run(endpoint, 5, batched="on")
    work()
    endpoint.delete()
    lead.steer("cancel")
    work()
    server.batches.finish()
    again = site_admin.add_endpoint(server.base_url)
    server.requests.clear()
    lead.start_run(again, 5)
    assert (~np.isnan(lead.fit.review.llm)).sum() == 5
    assert not any(request.role for request in server.requests)


def test_a_run_works_against_llama_server(lead, site_admin, llama_server):
    lead.upload(("search.ris", ris(STUDIES[:10])))
    lead.start_run(site_admin.add_endpoint(llama_server, concurrency=1))
    scores = lead.fit.review.llm
    assert (Run.objects.get().state, Answer.objects.count()) == ("done", 10)
    assert len(set(scores[(scores > 0) & (scores < 1)])) > 7
    assert not Job.objects.exclude(error="")


def test_the_page_offers_a_new_run_for_new_records_and_for_a_run_that_cannot_resume(lead, few, endpoint):
    lead.start_run(endpoint)
    assert "came in after this run" not in lead.text("ai")
    lead.upload(("update.csv", b"Title,Abstract\nAn invented newcomer,It is new.\n"))
    assert "1 record came in after this run" in lead.text("ai")
    Run.objects.update(state=Run.State.PAUSED)
    assert "Resume" in (page := lead.text("ai")) and "Start run" not in page
    Endpoint.objects.update(model="another")
    assert "Resume" not in (page := lead.text("ai")) and "Start run" in page
