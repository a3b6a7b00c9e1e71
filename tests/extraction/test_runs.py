"""Extraction with an LLM, whose answers are scripted."""

import pytest

from extraction.models import Proposal
from extraction.runs.plans import plans, waiting
from screening.models import Endpoint
from screening.projects.ending import set_archived
from tests.extraction.desk import SHIVERING, add_outcome, add_trials, article, enter, read, result, says, seal
from tests.llm import scripted
from tests.screening.team import work


@pytest.fixture
def outcome(lead, endpoint, server):
    add_trials(lead, Oslo=article("Oslo"), Lima=article("Lima"))
    server.script = lambda _: says("8", "20")
    server.requests.clear()
    return add_outcome(lead)


def test_nothing_is_sent_until_a_lead_agrees_and_nothing_twice(lead, few, outcome, endpoint, server):
    read(lead, outcome)
    enter(lead, outcome, "Lima", events1="9")
    assert endpoint.base_url in lead.text("propose", outcome.pk)
    lead.post("propose", outcome.pk, seal="other")
    work()
    assert not server.requests
    agreed = seal(lead, outcome)
    for _ in range(2):
        lead.post("propose", outcome.pk, seal=agreed)
    work()
    assert ["Oslo" in request.record for request in server.requests] == [True]
    assert (result(outcome, "Oslo").state, result(outcome, "Lima").summary) == ("verified", "9/40 v 20/50")
    report = lead.text("report")
    assert [each for each in (scripted.MODEL, "127.0.0.1", "You extract one result") if each not in report] == []


def test_an_entry_made_while_the_llm_works_stands(lead, outcome):
    lead.post("propose", outcome.pk, seal=seal(lead, outcome))
    enter(lead, outcome, "Oslo", events1="1", n1="2", events2="3", n2="4")
    work()
    assert result(outcome, "Oslo").summary == "1/2 v 3/4"


@pytest.mark.parametrize("change", ["stop", "archive", "question", "aside", "endpoint"])
def test_a_change_after_agreeing_sends_nothing(lead, outcome, server, change):
    lead.post("propose", outcome.pk, seal=seal(lead, outcome))
    {
        "stop": lambda: lead.post("propose", outcome.pk, stop=""),
        "archive": lambda: set_archived(lead.member, True),
        "question": lambda: lead.post("edit-outcome", outcome.pk, **SHIVERING | {"name": "Nausea"}),
        "aside": lambda: lead.project.reports.update(hidden=True),
        "endpoint": lambda: Endpoint.objects.update(model="another"),
    }[change]()
    work()
    assert not server.requests


def test_a_useless_answer_leaves_the_readers_own_and_can_be_asked_again(lead, outcome, server):
    server.script = lambda _: scripted.refusal()
    lead.post("propose", outcome.pk, seal=seal(lead, outcome))
    assert "2 documents: The model gave no answer" in lead.text("propose", outcome.pk)
    assert result(outcome, "Oslo").summary == "8/40 v 20/50"
    server.script = lambda _: says("8", "20")
    lead.post("propose", outcome.pk, seal=seal(lead, outcome))
    work()
    assert Proposal.objects.filter(agent__isnull=False, cause="", status="verified").count() == 2


def test_a_cap_stops_the_sending_and_a_new_one_lets_it_go_on(lead, outcome, server):
    Endpoint.objects.update(input_price=1, output_price=1_000)
    each = plans(outcome)[0].cost / 2
    lead.post("propose", outcome.pk, seal=seal(lead, outcome), cap="a lot")
    lead.post("propose", outcome.pk, seal=seal(lead, outcome), cap=each * 1.001)
    work()
    assert (len(server.requests), waiting(lead.project).count()) == (1, 0)
    assert "spending cap" in lead.text("propose", outcome.pk)
    lead.post("propose", outcome.pk, seal=seal(lead, outcome), cap="")
    work()
    assert len(server.requests) == 2
