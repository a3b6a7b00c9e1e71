from dataclasses import replace

import pytest
from django.core.files.base import ContentFile

from screening.duplicates import finding
from screening.jobs.running import Claim
from screening.models import Job, Pair, Record
from screening.projects.progress import standing_finish, tally
from screening.references import reading
from screening.references.reference import Reference
from screening.uploads import importing
from screening.uploads.receiving import receive
from tests.screening.team import STUDIES, ris, work

# Invented.
BARE = Reference(
    title="Lavender and the sleep of night workers in a northern fish market",
    authors=["Invented, A.", "Fictional, B."],
    year=2019,
    journal="Journal of Invented Examples",
    doi="10.5555/invented.1",
)
FULL = replace(BARE, title=BARE.title.upper(), abstract="Forty porters slept beside lavender.", pmid="123")
UNSURE = replace(BARE, year=2020, journal="Proceedings of an Invented Congress", doi="")


def file(*references, name="search.ris"):
    return name, ris([(reference, "") for reference in references])


def summary(person):
    return [(row["abstract"], row["decision"]) for row in person.export()]


@pytest.fixture
def merged(lead, project):
    lead.upload(file(BARE))
    lead.upload(file(FULL, name="update.ris"))
    return project.pairs.get(state="merged")


def test_a_sure_pair_is_merged_into_the_fullest_record(lead, project, merged):
    assert summary(lead) == [(FULL.abstract, "unread")]
    assert (tally(project).total, tally(project).duplicate, len(lead.fit.queue)) == (1, 1, 1)
    assert "1 duplicate" in lead.text("uploads")
    assert len(lead.export(q="porters")) == len(lead.export(status="duplicate")) == 1


def test_undoing_a_merge_gives_each_record_its_own_fields_and_decisions_back(lead, merged):
    lead.decide(merged.first_id, "exclude")
    lead.post("judge", merged.pk, apart="")
    assert summary(lead) == [("", "exclude"), (FULL.abstract, "unread")]
    assert lead.hand() == [merged.second_id]


def test_taking_back_either_file_leaves_the_other_as_it_came(lead, merged):
    lead.post("withdraw", merged.second.upload_id)
    assert summary(lead) == [("", "unread")]
    lead.upload(file(FULL))
    lead.post("withdraw", merged.first.upload_id)
    assert summary(lead) == [(FULL.abstract, "unread")]


def test_an_unsure_pair_waits_side_by_side_and_both_are_screened(lead, project):
    lead.upload(file(BARE, UNSURE))
    assert len(lead.hand()) == 2
    assert "<mark>2020</mark>" in lead.text("pairs")
    lead.post("judge", project.pairs.get().pk, same="")
    assert len(lead.records()) == 1
    assert "may be the same paper" not in lead.text("uploads")


def test_merging_copies_that_were_decided_differently_makes_a_conflict(lead, reviewer):
    lead.upload(file(BARE, UNSURE))
    first, second = lead.records()
    reviewer.decide(first.pk, "exclude")
    reviewer.decide(second.pk, "include")
    assert UNSURE.journal.split()[0] in reviewer.text("flag", first.pk)
    reviewer.post("flag", first.pk, twin=second.pk)
    assert summary(lead) == [("", "conflict")]


def test_a_twin_under_another_title_is_found_by_its_words(lead, records):
    lead.upload(file(BARE))
    assert "northern" not in lead.text("flag", records[0].pk)
    assert "northern" in lead.get("flag", records[0].pk, title="lavender fish").text


def test_a_vote_on_a_card_that_was_merged_meanwhile_counts_for_the_kept_record(lead, reviewer):
    lead.upload(file(BARE, UNSURE))
    first, second = lead.records()
    reviewer.hand()
    lead.post("flag", second.pk, twin=first.pk)
    reviewer.decide(second.pk, "include")
    assert summary(lead) == [("", "include")]


def test_an_updated_search_keeps_decisions_queues_only_the_new_and_reopens(lead, project):
    lead.upload(file(BARE))
    lead.decide(lead.records()[0].pk, "include")
    work()
    lead.post("finish")
    assert standing_finish(project)
    lead.upload(file(FULL, STUDIES[0][0], name="update.ris"))
    assert not standing_finish(project)
    assert [decision for _, decision in summary(lead)] == ["include", "unread"]
    assert lead.hand() == [lead.records()[1].pk]


@pytest.fixture
def interrupted(lead, monkeypatch):
    """An import that was killed after it had given an earlier record its abstract."""
    lead.upload(file(BARE))
    upload = receive(lead.member, ContentFile(file(FULL)[1], name="update.ris"))

    def killed(*arguments):
        finding.merge_new(*arguments)
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(importing, "merge_new", killed)
        importing.import_uploads(Claim(Job.objects.get(kind="import")))
    assert lead.records()[0].abstract == FULL.abstract
    return upload


def test_an_interrupted_import_that_is_taken_back_leaves_nothing_behind(lead, interrupted):
    lead.post("withdraw", interrupted.pk)
    assert summary(lead) == [("", "unread")]


def test_an_interrupted_import_that_is_then_refused_leaves_nothing_behind(lead, interrupted, monkeypatch):
    monkeypatch.setattr(reading, "MAX_RECORDS", 0)
    assert summary(lead) == [("", "unread")]
    assert (Pair.objects.count(), Record.objects.count()) == (0, 1)


def test_an_import_that_is_killed_while_merging_ends_the_same(lead, interrupted):
    assert summary(lead) == [(FULL.abstract, "unread")]
    assert (Pair.objects.count(), Record.objects.count()) == (1, 2)
