"""The Recall page names the one thing that stands between a lead and the finish."""

import re

from screening.recall.checking import Check
from tests.screening.team import STUDIES, ris
from tests.screening.test_recall import knowing


def step(person):
    return re.search(r'id="next-step"[^>]*>([^<]*)', person.text("recall"))[1]


def test_a_sampled_threshold_is_led_through_what_it_needs(lead, reviewer, few, endpoint, server):
    server.script = knowing
    lead.post("choose-evidence", stop="threshold")
    assert (step(lead), step(reviewer)) == ("Score them", "Start screening")
    lead.start_run(endpoint)
    assert step(lead) == "Order one"
    lead.post("order-sample", size=2)
    assert "has 2 records to go" in lead.text("recall")
    sampled = lead.fit.review.ids[Check(lead.fit).sample].tolist()
    lead.decide(sampled[0], "include")
    lead.decide(sampled[1], "maybe")
    assert step(lead) == "Resolve conflicts"
    lead.rule("abstract", "exclude")
    assert "The sample holds 1 include, and a threshold needs" in lead.text("recall")


def test_an_early_bound_is_left_unsaid_but_recorded(lead, records):
    lead.screen_until(lambda fit: fit.evidence.lower)
    assert lead.fit.evidence.lower < 0.5
    assert "recall is at least" not in lead.text("recall")
    assert "recall is at least" in lead.text("finish")


def test_records_of_an_updated_search_are_offered_to_the_llm(lead, few, endpoint):
    lead.start_run(endpoint)
    assert "has not seen" not in lead.text("project")
    lead.upload(("update.ris", ris(STUDIES[10:15])))
    assert "the LLM has not seen 3 unread records" in lead.text("project")
