"""Two votes, the AI's vote, and rulings."""

import uuid
from collections import Counter

import pytest

from calibration.review import Label
from screening.models import Decision, Finish, Hold, Record
from screening.projects.modes import set_mode
from screening.queue.deciding import decide
from screening.validation import Refused
from tests.screening.team import STUDIES, dealt, eligible, ris, work


def status(record):
    return Record.objects.get(pk=record).status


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


def test_a_conflict_shows_both_sides_and_its_ruling_is_recorded(lead, reviewer, few, dual):
    reviewer.decide(few[0], "exclude", reason="Wrong outcome", note="Only pain was measured")
    lead.colleague("Third").decide(few[0], "maybe", note="See the protocol")
    page = lead.text("conflicts", stage="abstract")
    assert all(text in page for text in ("Reviewer", "Wrong outcome", "Only pain", "Third", "See the protocol"))
    lead.rule("abstract", "include", note="Anxiety is a secondary outcome")
    assert status(few[0]) == "include"
    assert "Anxiety is a secondary outcome" in lead.text("trail", show="rulings")
    assert "Nothing to resolve" in lead.text("conflicts", stage="abstract")


def test_a_ruling_does_not_cover_a_vote_that_the_lead_has_not_seen(lead, reviewer, few):
    seen = vote(reviewer, few[0], "maybe")
    reviewer.decide(few[0], "include")
    answer = lead.post("conflicts", record=few[0], token=uuid.uuid4(), choice="exclude", overrules=seen.pk)
    assert (status(few[0]), "needs another look" in answer.text) == ("conflict", True)


def test_screening_cannot_end_half_done_and_the_queue_can_wind_down(lead, reviewer, few, dual):
    reviewer.decide(few[5], "include")
    assert "second vote is still needed on 1 record" in lead.text("finish")
    lead.post("finish", explanation="Out of time")
    assert not Finish.objects.exists()
    lead.post("lanes", order="doubtful", second_votes_only="on")
    assert (reviewer.hand(), lead.hand()) == ([], [few[5]])
    lead.decide(few[5], "include")
    work()
    lead.post("finish", explanation="Out of time")
    assert Finish.objects.exists()


def test_two_reviewers_begin_no_record_once_the_evidence_is_enough(lead, reviewer, records):
    lead.screen_until(lambda fit: fit.evidence.can_finish)
    lead.post("choose-modes", abstract="dual", text="dual")
    begun = Record.objects.filter(status="unread").first().pk
    lead.decide(begun, "exclude")
    Hold.objects.all().delete()
    work()
    assert (lead.hand(), reviewer.hand()) == ([], [begun])
    lead.post("apply-target", target=100)
    work()
    assert len(lead.hand()) == 2


def test_a_pair_of_reviewers_reaches_the_target_with_nothing_half_screened(lead, reviewer, dual):
    lead.upload(("search.ris", ris(STUDIES[:24])))
    while not lead.fit.evidence.can_finish:
        for person in (lead, reviewer):
            for record in Record.objects.filter(pk__in=person.hand()):
                person.decide(record.pk, "include" if eligible(record) else "exclude")
    lead.post("finish")
    assert Finish.objects.get().met
    assert set(Counter(Decision.objects.values_list("record", flat=True)).values()) == {2}
