"""A project is the same after its archive is imported."""

import re
import uuid
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.db import connections, models
from django.utils import timezone

from calibration import embeddings, storage
from calibration.sampling import calibration_sample, pilot_sample
from recallibrate import startup
from recallibrate.commands import unpack
from screening.ai.identity import agent
from screening.archive import arriving, loading, writing
from screening.archive.numbering import reserve
from screening.archive.tables import tables
from screening.documents.document import Block, Cell, Document
from screening.duplicates.judging import judge
from screening.jobs import sweep
from screening.models import Answer, Arrival, Decision, Embedding, FullText, Project, Record, Study, User, Worker
from screening.pilot.sample import pilot_ids
from screening.projects.changes import create_project
from screening.queue import deciding
from tests.extraction.desk import extract_something
from tests.llm import scripted
from tests.screening.archive.moving import bring, download, entries, send
from tests.screening.team import STUDIES, Person, eligible, ris, work

FAR = 7_654_321_000  # No count, year or score is as large, so any such number is an id.


def fill(lead, reviewer, endpoint, server):
    """Something in every table."""
    project = lead.project
    lead.upload(("first.ris", ris(STUDIES[:20])), ("wrong.ris", b"%PDF-1.4"))
    Person(lead.user, create_project(owner=lead.user, title="Between", question="?").project).upload(
        ("a.ris", ris(STUDIES[:3]))
    )
    lead.upload(("second.ris", ris(STUDIES[18:40])))
    ids = [record.pk for record in lead.records()]
    server.panel = lambda role, record: scripted.assessment(("met", "")) if role == "assessor" else scripted.challenge()
    lead.start_run(endpoint, 4, pilot="True", mode="panel")
    lead.post("order-sample", size=8)
    lead.post("tags", name="Background")
    lead.bulk(f"tag:{project.tags.get().pk}", ids[:5])
    reviewer.bulk("maybe", ids[:2])
    lead.rule("abstract", "include")
    reviewer.decide(reviewer.hand()[0], "exclude", note="Ünsure\n“really”")
    reviewer.undo()
    reviewer.decide(reviewer.hand()[0], "exclude")
    judge(lead.member, (ids[1], ids[30]), same=True)
    Record.objects.filter(pk=ids[0]).update(study=Study.objects.create(project=project))
    Embedding.objects.create(record_id=ids[0], model=embeddings.MODEL, vector=bytes(range(256)) * 6)
    content = Document((Block("table", "Table 1", cells=(Cell("n", 0, 0),)),)).to_json()
    text = FullText(project=project, record_id=ids[0], uploader=lead.user, name="a.xml", state="read", content=content)
    text.file.save("a.xml", ContentFile(b"<article/>"))
    text.assessments.create(
        criteria=project.criteria, agent=agent(endpoint), started_by=lead.user, answered_at=timezone.now()
    )
    deciding.decide(lead.member, token=uuid.uuid4(), record=ids[0], choice="include", stage="text")
    extract_something(lead, endpoint, server)
    work()
    lead.post("finish", explanation="Enough")
    work()


def contents(project):
    """Every row, with each id replaced by its place among the project's, or by the person's name."""
    ids = {table.model: list(table.rows(project).order_by("pk").values_list("pk", flat=True)) for table in tables()}
    own = {model: pks for model, pks in ids.items() if not model._meta.pk.is_relation}
    places = {pk: f"{model.__name__} {at}" for model, pks in own.items() for at, pk in enumerate(pks) if pk > FAR}

    def plain(column, value):
        if column.related_model is User:
            return value and User.objects.get(pk=value).name
        if column.is_relation or column.primary_key:
            return value and ids[column.related_model or column.model].index(value)
        if isinstance(column, models.FileField):
            return Path(value.path).read_bytes() if value and Path(value.path).exists() else None
        if column.name in ("data", "fit"):
            fit = storage.from_bytes(bytes(value))
            value = asdict(
                replace(
                    fit,
                    review=replace(
                        fit.review, shift=0, ids=fit.review.ids.tolist(), turn=fit.review.turn.argsort(kind="stable")
                    ),
                )
            )
        if isinstance(value, dict | list):
            text = re.sub(r"'endpoint': \d+", "", repr(value))
            return re.sub(r"(?<![\d.])\d{10,}", lambda found: places.get(int(found[0]), f"lost {found[0]}"), text)
        return places.get(value, value) if isinstance(value, int) else value

    return {
        table.name: [
            {each.name: plain(each, getattr(row, each.attname)) for each in table.columns}
            for row in table.rows(project).order_by("pk")
        ]
        for table in tables()[1:]
    }


def test_every_table_arrives_whole_with_every_id_renumbered(lead, reviewer, site_admin, endpoint, server, monkeypatch):
    for at, table in enumerate(tables()[2:], 1):
        if not table.model._meta.pk.is_relation:
            reserve(table.model, at * FAR)
    fill(lead, reviewer, endpoint, server)
    monkeypatch.setattr(loading, "BATCH", 7)
    archive = download(lead)
    copy = bring(site_admin, archive)

    before, after = contents(lead.project), contents(copy.project)
    assert all(before.values()), "Give every table a row in `fill`."
    for name in ("screening.member", "screening.event"):
        after[name].pop()  # The importer, and the note of the import.
    for name, rows in before.items():
        assert after[name] == rows
    settings = [each.name for each in tables()[0].columns if each.name not in ("id", "shift")]
    assert Project.objects.values(*settings).get(pk=lead.project.pk) == Project.objects.values(*settings).get(
        pk=copy.project.pk
    )
    assert copy.export() == lead.export()
    for page in ("project", "criteria", "team", "uploads", "pairs", "ai", "pilot", "recall", "records", "trail"):
        assert copy.get(page).status_code == 200
    assert not list(Path(Arrival.objects.get().file.path).parent.iterdir())

    everything = b"".join(entries(archive).values())
    endpoint.refresh_from_db()
    secrets = [b"@example.org", b"sk-invented", endpoint.sealed_key.encode(), lead.user.password.encode()]
    assert [each for each in secrets if each in everything] == []


def test_samples_and_the_audit_go_on_with_the_same_records_however_often_it_moves(lead, records, endpoint):
    lead.start_run(endpoint, 10, pilot="True")
    lead.post("order-sample", size=20)
    lead.post("apply-target", target=80)
    lead.post("choose-evidence", stop="audit")
    lead.screen_until(lambda fit: fit.evidence.draws > 0)
    assert not lead.fit.evidence.can_finish
    copy = bring(lead, download(bring(lead, download(lead))))

    def standing(person):
        fit, project = person.fit, person.member.project
        samples = calibration_sample(fit.review, fit.rules), pilot_sample(fit.review, fit.rules)
        drawn = fit.review.find(np.r_[fit.draws.ids, pilot_ids(project)])
        return fit.evidence, [each.tolist() for each in (*samples, drawn, fit.queue, fit.probability)]

    assert standing(copy) == standing(lead)
    for person in (lead, copy):
        person.post("order-sample", size=30)
        for record in Record.objects.filter(pk__in=person.fit.review.ids[person.fit.queue[:6]]).order_by("pk"):
            person.decide(record.pk, "include" if eligible(record) else "exclude")
        if person is lead:
            expected = standing(lead)
    assert standing(copy) == expected


def test_people_arrive_as_stand_ins_and_leave_with_the_project(lead, reviewer, few):
    reviewer.decide(few[0], "include")
    copy = bring(lead, download(lead))
    stand_in = copy.project.decisions.get().reviewer
    assert (stand_in.name, stand_in.is_active, stand_in.has_usable_password()) == ("Reviewer", False, False)
    assert Person(reviewer.user, copy.project).get("project").status_code == 404
    assert list(copy.project.members.filter(is_lead=True).values_list("user", flat=True)) == [lead.user.pk]
    copy.post("manage", step="delete", title="Music")
    work()
    assert User.objects.count() == 2


def test_an_arriving_run_sends_nothing_and_answers_for_no_other_project(lead, few, endpoint, server):
    lead.start_run(endpoint)
    work()
    lead.project.runs.update(state="running")
    archive = download(lead)
    lead.project.runs.all().delete()
    server.requests.clear()
    copy = bring(lead, archive)
    assert copy.project.runs.get().state == "paused"
    copy.steer("resume")
    work()
    assert not server.requests
    lead.start_run(endpoint)
    work()
    assert (len(server.requests), Answer.objects.filter(cached=True).count()) == (12, 0)


def test_work_that_was_left_is_done_after_the_import(lead, few):
    lead.decide(few[0], "include")
    assert bring(lead, download(lead)).fit.evidence.found == 1


def test_an_import_that_was_killed_shows_nothing_and_starts_again(lead, few, monkeypatch):
    def killed(*arguments):
        raise KeyboardInterrupt

    send(lead, download(lead))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(arriving, "_open", killed)
        work()
    assert (Record.objects.count(), lead.user.memberships.count()) == (24, 1)
    assert "Another archive" in send(lead, download(lead)).text
    sweep.release_all(["files"], Worker.Ending.DIED)
    work()
    assert (Record.objects.count(), lead.user.memberships.count(), User.objects.count()) == (24, 2, 2)


def test_blind_votes_hold_the_archive_back(lead, reviewer, few, dual):
    admin = lead.colleague("Admin", is_admin=True)
    reviewer.decide(few[0], "exclude")
    assert lead.get("download-archive").status_code == 302
    assert "still blind, on 1 record" in lead.text("archive")
    reviewer.undo()
    assert "still blind, on 1 record" in lead.text("archive")
    reviewer.decide(few[0], "exclude")
    lead.decide(few[0], "include")
    assert download(lead)
    assert admin.get("download-archive").status_code == 302
    assert "only a lead" in admin.text("archive")


@pytest.mark.django_db(transaction=True)
def test_an_archive_is_of_one_moment_and_keeps_no_one_waiting(lead, few, monkeypatch):
    real = writing._write_table

    def meanwhile(archive, table, project):
        if table.model is Decision:
            with ThreadPoolExecutor() as pool:
                pool.submit(lambda: (lead.decide(few[0], "include"), connections.close_all())).result(10)
        return real(archive, table, project)

    monkeypatch.setattr(writing, "_write_table", meanwhile)
    assert entries(download(lead))["screening.decision.jsonl"] == b""
    assert Decision.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_download_that_is_broken_off_leaves_the_connection_fit_for_writing(lead, few):
    pieces = writing.pieces(lead.member)
    assert next(pieces).startswith(b"PK")
    pieces.close()
    lead.decide(few[0], "include")
    connections.close_all()
    assert Decision.objects.count() == 1


def test_the_command_imports_an_archive_that_is_too_large_for_the_browser(lead, few, monkeypatch, tmp_path):
    (file := tmp_path / "large.zip").write_bytes(download(lead))
    monkeypatch.setattr(arriving, "MAX_BYTES", 100)
    assert "recallibrate unpack" in send(lead, file.read_bytes()).text
    monkeypatch.setattr(startup, "load_existing", lambda data: None)
    unpack.run(Namespace(file=file, email="Lead@example.org", data=None))
    work()
    assert Record.objects.of(lead.user.arrivals.get().project).count() == len(few)
