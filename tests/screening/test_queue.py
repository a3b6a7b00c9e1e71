import re
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from calibration.fit import Lane
from screening.models import Decision, Hold, Job, Record
from screening.queue.holding import HOLD
from tests.screening.team import STUDIES, dealt, eligible, ris, work


def status(record):
    return Record.objects.get(pk=record).status


def test_the_criteria_alone_put_matches_first_and_show_no_probability(lead, records):
    page = lead.text("screen")
    assert sum(eligible(records[at]) for at in lead.fit.queue[:50]) > 0.5 * sum(map(eligible, records))
    assert "still learning" in page
    assert "Chance of inclusion" not in page


def test_the_model_learns_from_decisions(lead, records):
    lead.screen_until(lambda fit: (fit.review.label >= 0).sum() >= 60)
    assert Record.objects.filter(status="include").count() >= 0.8 * sum(map(eligible, records))
    assert "Chance of inclusion" in lead.text("screen")


def test_a_decision_returns_the_card_after_next(lead, records):
    first, second = lead.hand()
    [third] = dealt(lead.decide(first, "exclude", reason="Wrong outcome", note="See table 2", hand=second))
    assert lead.hand() == [second, third]
    decision = Decision.objects.get()
    assert (status(first), decision.reason, decision.note) == ("exclude", "Wrong outcome", "See table 2")


def test_a_double_submit_counts_once_even_after_its_undo(lead, records):
    token, record = uuid.uuid4(), lead.hand()[0]
    lead.decide(record, "include", token=token)
    lead.decide(record, "include", token=token)
    assert Decision.objects.count() == 1
    lead.undo()
    lead.decide(record, "include", token=token)
    assert status(record) == "unread"


def test_a_vote_that_waited_in_a_browser_is_kept_but_replaces_no_newer_one(lead, few):
    lead.decide(few[0], "include")
    lead.decide(few[0], "exclude", waited=3600, note="From the train")
    lead.decide(few[1], "exclude", waited=3600)
    assert [record.status for record in lead.records()[:2]] == ["include", "exclude"]
    assert Decision.objects.filter(note="From the train").exists()
    lead.decide(few[0], "exclude", waited=0)
    assert lead.records()[0].status == "exclude"


def test_an_undo_that_waited_in_a_browser_spares_what_was_decided_since(lead, few):
    lead.decide(few[0], "include")
    lead.undo(waited=3600)
    lead.decide(few[0], "exclude", waited=3600, token=(late := uuid.uuid4()))
    lead.undo(waited=3600, vote=late)
    lead.decide(few[1], "exclude", waited=3600, token=(late := uuid.uuid4()))
    lead.undo(waited=3600, vote=late)
    assert [record.status for record in lead.records()[:2]] == ["include", "unread"]


def test_a_burst_of_decisions_causes_one_refit(lead, records):
    for record in records[:5]:
        lead.decide(record.pk, "exclude")
    assert Job.objects.filter(kind="refit").count() == 1
    assert (lead.fit.review.label == 0).sum() == 5


def test_a_record_whose_decision_is_on_its_way_is_not_dealt_again(lead, records):
    first, second = lead.hand()
    new = dealt(lead.decide(first, "exclude", unsent=second))
    assert len(new) == 2
    assert second not in new


@pytest.mark.django_db(transaction=True)
def test_reviewers_working_at_once_never_share_a_record(lead):
    lead.upload(("search.ris", ris(STUDIES[:60])))

    def screen(person):
        hand = person.hand()
        while hand:
            record = hand.pop(0)
            hand += dealt(person.decide(record, "exclude", hand=" ".join(map(str, hand))))
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(screen, [lead.colleague(f"Reviewer{number}") for number in range(4)]))
    assert sorted(Decision.objects.values_list("record", flat=True)) == [record.pk for record in lead.records()]


def test_an_abandoned_card_goes_to_someone_else_and_a_late_decision_is_kept(lead, reviewer, records):
    first, second = lead.hand()
    assert not {first, second} & set(reviewer.hand())
    Hold.objects.update(until=timezone.now())
    assert reviewer.hand() == [first, second]
    reviewer.decide(first, "exclude", hand=second)
    late = lead.decide(first, "include", hand=second)
    assert status(first) == "conflict"
    assert str(second) in late["HX-Trigger"]


def test_only_the_last_records_are_taken_from_someone_who_has_gone_quiet(lead, reviewer, few):
    def hand_after(minutes):
        Hold.objects.filter(reviewer=lead.user).update(until=timezone.now() + HOLD - timedelta(minutes=minutes))
        work()
        return set(reviewer.hand())

    held = set(lead.hand())
    assert not hand_after(6) & held
    reviewer.bulk("exclude", set(few) - held)
    assert not hand_after(4) & held
    assert hand_after(6) == held


def test_a_random_draw_does_not_wait_for_someone_who_has_gone_quiet(lead, reviewer, records):
    lead.post("order-sample", size=len(records))
    work()
    held = lead.hand()
    Hold.objects.update(until=timezone.now() + HOLD - timedelta(minutes=6))
    assert reviewer.hand() == held


def test_cards_keep_coming_when_the_refit_is_late(lead, few, monkeypatch):
    monkeypatch.setattr("screening.queue.head.LENGTH", 4)
    lead.decide(few[0], "include")
    queue, served = lead.fit.review.ids[lead.fit.queue].tolist(), []
    while hand := lead.hand():
        served.append(hand[0])
        lead.decide(hand[0], "exclude")
    assert sorted(served) == sorted(queue)


def test_progress_is_towards_the_reading_that_is_forecast(lead, records):
    assert "<b>0</b> of 200 read" in lead.text("screen")
    lead.screen_until(lambda fit: fit.evidence.recall and fit.review.settled.sum() + fit.evidence.to_read < 200)
    read, to_read = lead.fit.review.settled.sum(), lead.fit.evidence.to_read
    page = lead.text("screen")
    assert f"<b>{read}</b> of about {read + to_read} read" in page
    assert f'<progress value="{read}" max="{read + to_read}"' in page


def test_a_large_projects_progress_lags_by_a_second_at_most(lead, few, monkeypatch):
    monkeypatch.setattr("screening.projects.progress.SLOW_TO_COUNT", 1)
    monkeypatch.setattr("screening.projects.progress._recent", {})
    for record in few[:2]:
        lead.decide(record, "exclude")
    time.sleep(1.01)
    assert "<b>3</b> of 12" in lead.decide(few[2], "exclude").text


def test_only_a_lead_settles_a_conflict(lead, reviewer, records):
    record, third = records[0].pk, lead.colleague("Third")
    reviewer.decide(record, "include")
    third.settle(record, "exclude")
    assert status(record) == "conflict"
    lead.settle(record, "include")
    assert status(record) == "include"
    lead.undo()
    assert status(record) == "conflict"


def test_undo_walks_back_through_ones_own_decisions_and_returns_the_note(lead, reviewer, records):
    first, second = lead.hand()
    lead.decide(first, "include", note="A doubt")
    lead.decide(second, "maybe")
    reviewer.decide(theirs := reviewer.hand()[0], "exclude")
    token = uuid.uuid4()
    assert dealt(lead.undo(token=token)) == dealt(lead.undo(token=token)) == [second]
    assert (status(first), status(second)) == ("include", "unread")
    assert 'data-note="A doubt"' in lead.undo().text
    assert "nothing to undo" in lead.undo().text
    assert status(theirs) == "exclude"
    assert Decision.objects.count() == 5


def test_a_reload_after_undo_shows_the_card_that_came_back(lead, records):
    first, second = lead.hand()
    lead.decide(first, "include", hand=second)
    lead.undo()
    assert lead.hand()[0] == first


def test_undoing_a_change_of_mind_restores_the_earlier_decision(lead, records):
    lead.decide(records[0].pk, "include")
    lead.decide(records[0].pk, "exclude")
    lead.undo()
    assert status(records[0].pk) == "include"


def test_a_decision_cannot_be_rewritten(lead, records):
    lead.decide(records[0].pk, "include")
    with pytest.raises(TypeError):
        Decision.objects.get().save()


@pytest.mark.parametrize("wrong", [{"choice": "undo"}, {"token": "x"}, {"record": 10**30}, {"hand": "1 x"}])
def test_a_malformed_decision_is_refused(lead, records, wrong):
    assert lead.decide(**{"record": records[0].pk, "choice": "include"} | wrong).status_code == 400
    assert not Decision.objects.exists()


def test_cards_come_lane_by_lane_and_say_why(lead, records):
    lead.screen_until(lambda fit: (fit.review.label >= 0).sum() >= 30)
    lanes = lead.fit.lane[lead.fit.queue].tolist()
    assert lanes == sorted(lanes)
    assert lanes[0] == Lane.DOUBTFUL
    assert re.search("may well be wrong|only to be safe", lead.text("screen"))
    assert f'Low confidence <span class="count">{lanes.count(Lane.DOUBTFUL)}<' in lead.text("lanes")


def test_the_verdict_on_a_random_draw_is_hidden_everywhere_until_the_decision(lead, records):
    lead.screen_until(lambda fit: (fit.review.label >= 0).sum() >= 30)
    lead.hand()
    lead.post("order-sample", size=len(records))
    record = lead.hand()[0] if lead.fit else None
    assert "Random draw" in lead.text("screen")
    assert "Chance of inclusion" not in lead.text("screen") + lead.text("record", record)
    assert {row["probability"] + row["ai_verdict"] for row in lead.export(status="unread")} == {""}
    lead.decide(record, "exclude")
    assert "Chance of inclusion" in lead.text("record", record)


def test_a_lead_can_hide_every_verdict(lead, reviewer, records):
    lead.screen_until(lambda fit: (fit.review.label >= 0).sum() >= 30)
    lead.post("lanes", order="likeliest", hide_verdicts="on")
    assert lead.fit.rules.order == "likeliest"
    pages = reviewer.text("screen") + reviewer.text("record", reviewer.hand()[0])
    assert not [word for word in ("Chance of inclusion", "The AI would", "Low confidence") if word in pages]


def test_a_likely_include_that_was_excluded_comes_back_once(lead, records):
    lead.screen_until(lambda fit: fit.evidence.can_finish)
    slip = records[(lead.fit.probability * lead.fit.review.included).argmax()]
    Decision.objects.filter(record=slip).update(choice="exclude")
    Record.objects.filter(pk=slip.pk).update(status="exclude")
    lead.post("apply-target", target=70)
    Hold.objects.all().delete()
    assert "Second look" in lead.text("screen")
    assert lead.hand()[0] == slip.pk
    lead.decide(slip.pk, "exclude")
    work()
    assert slip.title not in [row["title"] for row in lead.export(lane="second_look")]


def test_a_records_text_stays_text(lead):
    lead.upload(("a.csv", b'title,abstract\n"music "" onfocus=x &amp;lt;script&amp;gt;",a <b\n'))
    record = lead.hand()[0]
    lead.decide(record, "exclude", reason="<i>why", note='"><script>alert(1)</script>')
    pages = lead.undo().text + lead.text("record", record) + lead.text("records")
    assert not [text for text in ("<script>", "<i>why", '" onfocus', "a <b") if text in pages]
