"""Whatever another has voted, a blind member's every page is the same."""

import re
import uuid

import pytest
from django.urls import reverse

from screening import urls
from screening.duplicates.judging import judge
from screening.jobs.requests import request_refit
from screening.models import Bulk, Decision
from screening.queue.blinding import seen_tally, visible
from screening.queue.deciding import decide
from screening.queue.settling import settle
from tests.screening.archive.moving import entries
from tests.screening.team import work

VOLATILE = re.compile(
    r'name="csrfmiddlewaretoken" value="\w+"|CSRFToken": "\w+"|[0-9a-f-]{36}|name="opened" value="[\d.]+"'
)
QUERIES = {
    "records": [f"{name}={status}" for name in ("status", "text") for status in ("include", "maybe", "unsettled")]
    + ["sort=latest", "sort=likeliest", "mine=include"],
    "export": ["status=unsettled"],
    "trail": ["show=decisions", "show=rulings"],
    "conflicts": ["stage=abstract", "stage=text"],
}


def readable(content):
    """Of a zip, such as an archive or a Word file, what it says without when it was made."""
    if not content.startswith(b"PK"):
        return content.decode()
    return "".join(
        data.decode() for name, data in entries(content).items() if name.endswith((".jsonl", "document.xml"))
    )


def everything(person, records):
    work()
    pages = {}
    for pattern in urls.project_patterns:
        names = pattern.pattern.converters
        if pattern.name != "figure":
            for record in records if "record_id" in names else [None]:
                known = {"record_id": record, "extension": "csv"}
                arguments = {name: known.get(name, 1) for name in names} | {"project_id": person.project.pk}
                for query in ["", *QUERIES.get(pattern.name, [])]:
                    answer = person.client.get(address := f"{reverse(pattern.name, kwargs=arguments)}?{query}")
                    pages[address] = answer.status_code, VOLATILE.sub("", readable(answer.getvalue()))
    return pages


def differences(viewer, voter, records, choice):
    """The pages that change when all of the voter's votes on these records become another choice."""
    before = everything(viewer, records)
    votes = Decision.objects.filter(reviewer=voter.user, record__in=records)
    votes.update(choice=choice, reason="Another reason", note="Another note")
    Bulk.objects.update(text="Another action")
    settle(records)
    request_refit(viewer.project)
    after = everything(viewer, records)
    return [address for address in before if before[address] != after[address]]


def vote(person, record, choice, **more):
    decide(person.member, token=uuid.uuid4(), record=record, choice=choice, **more)


@pytest.mark.parametrize(("is_lead", "choice"), [(True, "maybe"), (False, "exclude")])
def test_a_first_vote_shows_nowhere_even_to_a_lead(lead, reviewer, few, dual, is_lead, choice):
    third = lead.colleague("Third")
    for person in (lead, third):
        vote(person, few[0], "include")
    vote(reviewer, few[0], "include", stage="text")
    vote(reviewer, few[1], "include")
    reviewer.bulk("include", [few[2]])
    reviewer.decide(few[3], "include")
    reviewer.undo()
    Decision.objects.filter(choice="undo").update(reviewer=third.user)  # Out of the way of the rewriting.
    assert differences(lead if is_lead else third, reviewer, few[:4], choice) == []


def test_a_reviewer_cannot_tell_a_conflict_from_a_maybe_but_a_lead_can(lead, reviewer, few, dual):
    third = lead.colleague("Third")
    for person in (reviewer, third):
        vote(person, few[0], "maybe")
    assert differences(third, reviewer, few[:1], "exclude") == []
    assert [(seen_tally(each.member).pending, seen_tally(each.member).conflict) for each in (third, lead)] == [
        (1, 0),
        (0, 1),
    ]
    assert "Another note" in lead.text("record", few[0])
    assert "Another note" in lead.export(status="conflict")[0]["note"]


def test_a_settled_record_shows_its_outcome_but_not_the_others_words(lead, reviewer, few, dual):
    vote(lead, few[0], "exclude", note="The lead's thoughts")
    vote(reviewer, few[0], "exclude", note="Mine")
    [row] = reviewer.export(status="exclude")
    assert (row["reviewer"], row["note"]) == ("Reviewer", "Mine")
    assert "thoughts" not in str(everything(reviewer, few[:1]))


def test_the_comparison_can_fail(lead, reviewer, few):
    vote(reviewer, few[0], "include")
    assert len(differences(lead, reviewer, few[:1], "exclude")) > 5


def test_a_lead_sees_neither_an_undone_vote_nor_a_first_vote_on_a_duplicate(lead, reviewer, few, dual):
    vote(reviewer, few[0], "include")
    reviewer.undo()
    vote(reviewer, few[2], "include")
    judge(lead.member, (few[1], few[2]), same=True)
    assert not visible(lead.member).exists()
