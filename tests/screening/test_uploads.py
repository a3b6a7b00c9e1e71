import pytest
from django.core.files.base import ContentFile

from screening.jobs.running import Claim
from screening.models import Job, Record
from screening.projects.changes import create_project
from screening.references import reading
from screening.uploads import importing
from screening.uploads.receiving import receive
from tests.screening.team import STUDIES, Person, eligible, ris, work

CSV = "Title;Abstract;Year\nMüsic for nerves;It helped.;2020\nA title alone;;2021\n".encode("utf-8-sig")


def test_several_files_are_imported_at_once_with_a_summary(lead):
    lead.upload(("a.ris", ris(STUDIES[:30])), ("b.csv", CSV))
    assert len(lead.records()) == len(lead.fit.queue) == 32
    assert "2 records</strong>, 1 with no abstract" in lead.text("uploads")


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"%PDF-1.7\n\x00\x01", "PDF"), (b"title,abstract\n", "no record")]
)
def test_a_wrong_file_names_its_cause_and_changes_nothing(lead, project, content, cause):
    lead.upload(("search.ris", content))
    assert cause in project.uploads.get().cause
    assert "Not imported" in lead.text("uploads")
    assert not Record.objects.exists()


def test_a_file_that_proves_too_long_leaves_no_record(lead, project, monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 5)
    monkeypatch.setattr(reading, "MAX_RECORDS", 12)
    lead.upload(("a.csv", labelled(STUDIES[:20])))
    assert "limit" in project.uploads.get().cause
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
        importing.import_uploads(Killed(Job.objects.get()))
    assert (Record.objects.count(), lead.records()) == (50, [])
    work()
    assert [record.title for record in lead.records()] == [reference.title for reference, _ in STUDIES]


def test_an_import_can_be_taken_back_until_someone_decides_on_it(lead, records):
    lead.upload(("b.csv", CSV))
    lead.decide(records[0].pk, "include")
    assert lead.text("uploads").count("Take back") == 1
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


def test_a_table_with_unclear_columns_asks_and_then_imports(lead, project):
    lead.upload(("a.csv", b"Paper,Text\nMusic before surgery,It helped.\nTea and sleep,It did not.\n"))
    upload = project.uploads.get()
    assert "not clear which columns" in lead.text("uploads")
    assert "Tea and sleep" in lead.text("upload", upload.pk)
    assert lead.post("choose-columns", upload.pk, title="Nothing").status_code == 400
    lead.post("choose-columns", upload.pk, title="Paper", abstract="Text")
    assert [(row["title"], row["abstract"]) for row in lead.export()][1] == ("Tea and sleep", "It did not.")


def test_an_import_names_its_source_and_date(lead, project):
    lead.post("add-uploads", files=ContentFile(CSV, name="a.csv"), source="Embase", searched_on="2026-03-04")
    assert "<span>Embase</span> <span>searched 4 Mar 2026" in lead.text("uploads")
    refused = lead.post("upload", project.uploads.get().pk, source="Embase", searched_on="03/04/2026")
    assert "year-month-day" in refused.text


def labelled(some):
    lines = (f'"{each.title} ({each.authors[0]})","{each.abstract}",{int(not reason)}' for each, reason in some)
    return "\n".join(["title,abstract,label", *lines]).encode()


def test_decisions_brought_along_train_the_model_but_give_no_bound(lead, project):
    lead.upload(("so-far.csv", labelled(STUDIES[:120])), ("rest.ris", ris(STUDIES[120:])))
    assert not lead.fit.review.settled.any()
    lead.post("bring", project.uploads.first().pk, key="field:label")
    fit = lead.fit
    assert fit.review.included[:120].tolist() == [not reason for _, reason in STUDIES[:120]]
    assert fit.evidence.lower is None
    assert eligible(Record.objects.get(pk=lead.hand()[0]))
    assert lead.export()[0]["reviewer"] == "Unnamed (imported)"
    assert "nothing to undo" in lead.undo().text


def test_our_export_moves_a_review_to_another_project(lead, records):
    lead.decide(records[0].pk, "exclude", reason="Wrong outcome", note="See table 2")
    lead.decide(records[1].pk, "include")
    columns = "title", "abstract", "authors", "year", "decision", "reason", "note"
    for extension in ("csv", "ris", "xlsx"):
        moved = Person(lead.user, create_project(owner=lead.user, title="Moved", question="Music?").project)
        moved.upload(("export", b"".join(lead.get("export", extension).streaming_content)))
        upload = moved.project.uploads.get()
        moved.post("bring", upload.pk, key=upload.decision_sources[0]["key"])
        theirs, ours = ([[row[name] for name in columns] for row in each.export()] for each in (moved, lead))
        assert theirs == ours


def test_files_are_described_one_after_another_with_the_date_carried_over(lead, project):
    lead.upload(("a.csv", CSV), ("b.ris", ris(STUDIES[:2])))
    first, second = project.uploads.order_by("pk")
    page = lead.post("upload", first.pk, source="Embase", searched_on="2026-03-04", next="").text
    assert "<h1>b.ris</h1>" in page
    assert 'value="2026-03-04"' in page
    assert "<h1>Import</h1>" in lead.post("upload", second.pk, source="Scopus", next="").text
