"""Tags, bulk actions and "my decisions"."""

import uuid

from screening.duplicates.judging import judge
from screening.models import Bulk, Decision, Tag
from screening.recall.checking import Check
from screening.records import bulk


def statuses(person):
    return [record.status for record in person.records()]


def add_tag(person, name="Background"):
    person.post("tags", name=name)
    return Tag.objects.get(name=name).pk


def test_a_bulk_vote_spares_others_decisions_is_no_evidence_and_can_be_undone(lead, reviewer, few):
    lead.decide(few[0], "include")
    reviewer.decide(few[1], "maybe")
    assert "1 that others had decided" in reviewer.bulk("exclude:Wrong outcome", few[:3]).text
    assert statuses(lead)[:4] == ["include", "exclude", "exclude", "unread"]
    assert lead.export(status="exclude")[0]["reason"] == "Wrong outcome"
    # The Maybe was read. If it left the evidence and the excludes around it stayed, includes would seem rarer.
    assert lead.fit.review.imported[:4].tolist() == [False, False, True, False]
    for _ in range(2):
        lead.post("undo-bulk", Bulk.objects.get().pk)
    assert statuses(lead)[:3] == ["include", "maybe", "unread"]
    assert not lead.fit.review.imported.any()


def test_a_bulk_vote_leaves_random_draws_to_be_read(lead, few):
    lead.post("order-sample", size=3)
    drawn = Check(lead.fit).sample
    assert "3 random draws stayed in the queue" in lead.bulk("exclude", few).text
    assert lead.fit.review.unread.tolist() == drawn.tolist()
    assert "read one by one, so nothing was changed" in lead.bulk("exclude", [few[drawn.argmax()]]).text


def test_a_bulk_vote_is_one_vote_of_two(lead, reviewer, few, dual):
    lead.bulk("exclude", few[:2])
    reviewer.decide(few[0], "exclude")
    assert statuses(lead)[:2] == ["exclude", "pending"]
    assert lead.fit.review.imported[0]


def test_all_means_what_the_search_showed(lead, few, monkeypatch):
    assert "now finds 12, not 11" in lead.bulk("exclude", query="status=unread", all=11).text
    monkeypatch.setattr(bulk, "MOST", 11)
    assert "at most 11" in lead.bulk("exclude", query="status=unread", all=12).text
    assert "Tick at least one" in lead.bulk("exclude").text
    lead.decide(few[0], "include")
    token = uuid.uuid4()
    for _ in range(2):
        assert "Exclude: 11 records" in lead.bulk("exclude", query="status=unread", all=11, token=token).text
    assert Decision.objects.count() == 12


def test_a_reviewer_undoes_only_their_own(lead, reviewer, few):
    lead.bulk("exclude", few)
    assert reviewer.post("undo-bulk", Bulk.objects.get().pk).status_code == 404
    assert "nothing to undo" in lead.undo().text


def test_tags_outlast_notes_merges_and_the_undoing_of_a_bulk_action(lead, reviewer, few):
    tag = add_tag(reviewer)
    reviewer.post("toggle-tag", few[1], tag, on="on")
    reviewer.decide(few[1], "maybe", note="A note")
    judge(lead.member, (few[0], few[1]), same=True)
    lead.bulk(f"tag:{tag}", [few[0], few[2]])
    assert [row["tags"] for row in lead.export(tag=tag)] == ["Background"] * 2
    lead.post("undo-bulk", Bulk.objects.get().pk)
    assert [row["title"] for row in lead.export(tag=tag)] == [lead.records()[0].title]
    assert "checked> Background" in lead.text("record", few[0])
    lead.post("toggle-tag", few[0], tag)
    assert lead.export(tag=tag) == []


def test_a_tag_can_be_renamed_but_not_to_anothers_name(lead):
    tag, _ = add_tag(lead), add_tag(lead, "Translate")
    assert "already" in lead.post("change-tag", tag, name="Translate").text
    lead.post("change-tag", tag, name="Context")
    assert Tag.objects.get(pk=tag).name == "Context"


def test_my_decisions_are_filtered_by_my_last_word(lead, reviewer, few, dual):
    lead.decide(few[0], "include")
    for record, choice in [(few[1], "include"), (few[2], "include"), (few[2], "exclude")]:
        reviewer.decide(record, choice)
    assert [len(reviewer.export(mine=choice)) for choice in ("on", "include", "exclude", "maybe")] == [2, 1, 1, 0]
    assert "Your vote: exclude" in reviewer.text("records", mine="on")
