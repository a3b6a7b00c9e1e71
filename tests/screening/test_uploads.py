import pytest
from django.core.files.base import ContentFile

from screening.jobs.running import Claim
from screening.models import Job, Record
from screening.uploads import importing
from screening.uploads.receiving import receive
from tests.screening.team import STUDIES, ris, work

CSV = "Title;Abstract;Year\nMüsic for nerves;It helped.;2020\nA title alone;;2021\n".encode("utf-8-sig")


def test_several_files_are_imported_at_once_with_a_summary(lead):
    lead.upload(("a.ris", ris(STUDIES[:30])), ("b.csv", CSV))
    assert len(lead.records()) == len(lead.fit.queue) == 32
    assert "2 records</strong>, 1 with no abstract" in lead.text("uploads")


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"%PDF-1.7\n\x00\x01", "PDF"), (b"colour,size\nred,2\n", "title")]
)
def test_a_wrong_file_names_its_cause_and_changes_nothing(lead, project, content, cause):
    lead.upload(("search.ris", content))
    assert cause in project.uploads.get().cause
    assert "Not imported" in lead.text("uploads")
    assert not Record.objects.exists()


def test_the_same_file_is_not_imported_twice(lead, records):
    lead.upload(("copy.ris", ris()))
    assert "same file as search.ris" in lead.text("uploads")
    assert lead.records() == records


def test_an_interrupted_import_shows_nothing_and_resumes(lead, project, monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 50)
    receive(lead.member, ContentFile(ris(), name="search.ris"))

    class Killed(Claim):
        def report(self, done, total):
            raise SystemExit

    with pytest.raises(SystemExit):
        importing.import_upload(Killed(Job.objects.get()))
    assert (Record.objects.count(), lead.records()) == (50, [])
    work()
    assert [record.title for record in lead.records()] == [reference.title for reference, _ in STUDIES]


def test_an_import_can_be_taken_back_until_someone_decides_on_it(lead, records):
    lead.upload(("b.csv", CSV))
    lead.decide(records[0].pk, "include")
    assert "cannot be taken back" in lead.post("withdraw", records[0].upload_id).text
    lead.post("withdraw", lead.records()[-1].upload_id)
    assert lead.records() == records
    assert len(lead.fit.review.ids) == len(records)


def test_taking_back_the_only_import_empties_the_project(lead, records):
    lead.hand()
    lead.post("withdraw", records[0].upload_id)
    assert (lead.fit, lead.hand()) == (None, [])
    assert "nothing to screen yet" in lead.text("screen")


def test_a_file_name_stays_text(lead, project):
    lead.upload(("<img src=x>.csv", CSV))
    assert "<img src=x>" not in lead.text("uploads") + lead.text("project")
    assert "img" not in project.uploads.get().file.name
