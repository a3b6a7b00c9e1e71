"""Two votes, the AI's vote, and rulings."""

import uuid

import pytest

from calibration.review import Label
from screening.models import Decision, Record
from screening.projects.modes import set_mode
from screening.queue.deciding import Refused, decide
from tests.screening.team import dealt, eligible


def status(record):
    return Record.objects.get(pk=record).status


@pytest.fixture
def dual(lead):
    set_mode(lead.member, "abstract", "dual")


def vote(person, record, choice, **more):
    return decide(person.member, token=uuid.uuid4(), record=record, choice=choice, **more)


def test_two_votes_settle_a_record_only_if_they_agree(lead, reviewer, few, dual):
    pairs = [
        ("include", "include"),
        ("exclude", "exclude"),
        ("include", "exclude"),
        ("maybe", "exclude"),
        ("maybe", "maybe"),
    ]
    for record, (first, second) in zip(few, pairs, strict=False):
        reviewer.decide(record, first)
        assert status(record) == "pending"
        lead.decide(record, second)
    assert [status(record) for record in few[:5]] == ["include", "exclude", "conflict", "conflict", "maybe"]


def test_one_person_cannot_cast_both_votes_even_as_lead(lead, few, dual):
    lead.decide(few[0], "exclude")
    lead.settle(few[0], "exclude")
    assert status(few[0]) == "pending"
    assert lead.fit.review.label[0] == Label.UNSETTLED
    assert few[0] not in lead.hand()


def test_a_lead_cannot_overrule_a_lone_vote(lead, reviewer, few, dual):
    first = vote(reviewer, few[0], "include")
    assert vote(lead, few[0], "exclude", overrules=[first.pk]).overrules == []
    assert status(few[0]) == "conflict"


def test_second_votes_are_dealt_first_and_to_one_person(lead, reviewer, few, dual):
    for record in few[-3:]:
        reviewer.decide(record, "exclude")
    assert lead.hand() == few[-3:-1]
    assert lead.colleague("Third").hand()[0] == few[-1]


def test_a_card_stays_in_the_hand_when_another_votes_first(lead, reviewer, few, dual):
    first, second = lead.hand()
    reviewer.settle(second, "include")
    answer = lead.decide(first, "exclude", hand=second)
    assert "HX-Trigger" not in answer and len(dealt(answer)) == 1


def test_undoing_either_vote_returns_the_record_to_its_reviewer(lead, reviewer, few, dual):
    reviewer.decide(few[0], "include")
    lead.decide(few[0], "include")
    assert dealt(reviewer.undo()) == [few[0]]
    assert status(few[0]) == "pending"
    assert reviewer.hand()[0] == few[0]


def test_a_change_of_mode_asks_again_only_for_votes_cast_under_it(lead, few):
    lead.decide(few[0], "exclude")
    set_mode(lead.member, "abstract", "dual")
    lead.decide(few[1], "include")
    for mode, expected in [("dual", "pending"), ("single", "include"), ("ai", "include"), ("dual", "pending")]:
        set_mode(lead.member, "abstract", mode)
        assert (status(few[0]), status(few[1])) == ("exclude", expected)


def test_the_ai_as_second_raises_a_conflict_that_voting_again_does_not_clear(lead, reviewer, records):
    lead.screen_until(lambda fit: (fit.review.label >= 0).sum() >= 30)
    set_mode(lead.member, "abstract", "ai")
    unlikely = [records[at].pk for at in lead.fit.queue[-2:] if not eligible(records[at])]
    reviewer.decide(unlikely[0], "exclude")
    reviewer.decide(unlikely[1], "include")
    assert lead.fit and reviewer.settle(unlikely[1], "include")
    assert [status(record) for record in unlikely] == ["exclude", "conflict"]
    lead.settle(unlikely[1], "include")
    assert status(unlikely[1]) == "include"
    assert not [text for text in ("Chance of inclusion", "The AI would") if text in reviewer.text("screen")]


def test_with_no_vote_from_the_ai_the_persons_stands_alone(lead, few):
    set_mode(lead.member, "abstract", "ai")
    lead.decide(record := lead.hand()[0], "exclude")
    assert (status(record), Decision.objects.get().ai_vote) == ("exclude", "")


def test_full_text_needs_an_include_and_one_agreed_reason(lead, reviewer, few):
    set_mode(lead.member, "text", "dual")
    with pytest.raises(Refused, match="not at full text"):
        vote(lead, few[0], "include", stage="text")
    lead.decide(few[0], "include")
    with pytest.raises(Refused, match="needs a reason"):
        vote(lead, few[0], "exclude", stage="text")
    seen = []
    for person, choice, reason in [
        (lead, "unretrieved", ""),
        (reviewer, "exclude", "Wrong outcome"),
        (lead, "exclude", "Wrong population"),
        (lead, "exclude", "Wrong outcome"),
    ]:
        vote(person, few[0], choice, stage="text", reason=reason)
        seen.append(Record.objects.get(pk=few[0]).text_status)
    assert (seen, status(few[0])) == (["unretrieved", "pending", "conflict", "exclude"], "include")
