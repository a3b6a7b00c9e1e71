import re

import pytest

from calibration.fit import Lane
from screening.models import Deliberation, Run
from tests.llm import scripted
from tests.screening.team import STUDIES, ris, work

CSV = b"""title,abstract
Sure,Adults heard music.
Unsure,METHODS: Forty rats heard music. RESULTS: They slept.
"""


def roles(server):
    return [(request.role, scripted.title_of(request.record)) for request in server.requests]


@pytest.fixture
def pair(lead, endpoint, server):
    lead.upload(("a.csv", CSV))
    server.script = lambda record: scripted.answer(0.4 if "Unsure" in record else 0.999)
    quote = "rats heard music. RESULTS: They"
    server.panel = lambda role, record: (
        scripted.assessment(("not met", quote)) if role == "assessor" else scripted.challenge()
    )
    server.requests.clear()
    return lead.records()


@pytest.mark.parametrize(("mode", "sat"), [("screener", []), ("escalation", ["Unsure"]), ("panel", ["Sure", "Unsure"])])
def test_the_mode_says_which_records_go_to_the_panel(lead, pair, endpoint, server, mode, sat):
    lead.start_run(endpoint, mode=mode)
    work()
    assert sorted(title for role, title in roles(server) if role == "assessor") == sat
    assert Run.objects.get().input_tokens == scripted.INPUT_TOKENS * len(server.requests)


def test_the_card_shows_the_findings_marks_their_quotes_and_suggests_the_reason(lead, pair, endpoint):
    lead.start_run(endpoint, mode="escalation")
    page = lead.text("screen")
    assert "The LLM panel would exclude this" in page
    assert 'data-reason="Not met: Does listening' in page
    quoted = re.findall(r'<span class="quoted">(.*?)</span>', page)
    assert [re.sub("</?mark.*?>", "", each) for each in quoted][-2:] == ["rats heard music.", "They"]
    assert "Challenger: exclude" in lead.text("record", pair[1].pk)
    assert [(row["llm_verdict"], row["llm_confidence"]) for row in lead.export()] == [
        ("include", "Very High"),
        ("exclude", "High"),
    ]


@pytest.mark.parametrize("hide", [{"name": "lanes", "hide_verdicts": "on", "order": "doubtful"}, {"size": 2}])
def test_a_hidden_verdict_hides_the_panel_too(lead, pair, endpoint, hide):
    lead.start_run(endpoint, mode="panel")
    work()
    lead.post(hide.get("name", "order-sample"), **hide)
    pages = lead.text("screen") + lead.text("record", pair[1].pk)
    assert not any(words in pages for words in ("panel would", "quoted", "Not met", "Challenger"))
    assert {row["llm_verdict"] for row in lead.export()} == {""}


def test_agents_can_have_their_own_endpoints(lead, site_admin, pair, endpoint, server):
    with scripted.ScriptedServer() as other:
        second = site_admin.add_endpoint(other.base_url)
        other.requests.clear()
        assert other.base_url in lead.text("plan-run", screener=endpoint.pk, mode="panel", challenger=second.pk)
        lead.start_run(endpoint, mode="panel", challenger=second.pk)
        work()
    assert {role for role, _ in roles(other)} == {"challenger"}
    assert "challenger" not in {role for role, _ in roles(server)}


def test_a_panel_that_fails_leaves_the_record_to_a_person_until_a_retry_works(lead, pair, endpoint, server):
    working, server.panel = server.panel, lambda role, record: scripted.rambling()
    lead.start_run(endpoint, mode="escalation")
    assert (lead.fit.review.unscorable.tolist(), lead.fit.lane[1]) == ([False, True], Lane.DOUBTFUL)
    assert "The assessor gave no usable answer" in lead.text("ai")
    server.panel, server.requests = working, []
    lead.steer("retry")
    assert not lead.fit.review.unscorable.any()
    assert [role for role, _ in roles(server)] == ["assessor", "challenger"]


def test_a_panel_that_is_halted_part_way_pays_for_each_agent_once(lead, pair, endpoint, server):
    server.vet = lambda request: request.role == "challenger" and scripted.error(429, "insufficient_quota")
    lead.start_run(endpoint, mode="escalation")
    assert "out of credit" in lead.text("ai")
    assert (lead.fit.lane[1], Run.objects.get().input_tokens) == (Lane.DOUBTFUL, 3 * scripted.INPUT_TOKENS)
    lead.steer("resume")
    work()
    server.vet = lambda request: None
    lead.steer("resume")
    assert "The LLM panel would exclude this" in lead.text("screen")
    assert [role for role, _ in roles(server)].count("assessor") == 1
    assert Run.objects.values_list("state", "input_tokens").get() == ("done", 4 * scripted.INPUT_TOKENS)


def test_the_whole_panel_runs_against_llama_server(lead, site_admin, llama_server):
    lead.upload(("search.ris", ris(STUDIES[:2])))
    lead.start_run(site_admin.add_endpoint(llama_server, concurrency=1), mode="panel")
    assert (lead.fit.review.agents_rating >= 0).all()
    assert Deliberation.objects.filter(cause="", output_tokens__gt=0).count() == 2
    assert "The LLM panel would" in lead.text("screen")
