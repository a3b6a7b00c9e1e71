"""Archiving and deleting a project."""

from pathlib import Path

from django.apps import apps

from screening.duplicates.judging import judge
from screening.models import Decision, Upload
from screening.projects import ending
from screening.projects.changes import create_project
from tests.screening.team import STUDIES, Person, ris, work


def test_an_archived_project_can_be_read_but_not_changed(lead, reviewer, few):
    lead.decide(few[0], "include")
    lead.post("manage", step="archive")
    assert (reviewer.hand(), len(reviewer.export())) == ([], 12)
    assert reviewer.decide(few[1], "exclude").status_code == lead.post("apply-target", target=80).status_code == 403
    lead.post("manage", step="restore")
    assert reviewer.decide(few[1], "exclude").status_code == 200


def rows():
    kept = ("User", "Endpoint")
    models = [model for model in apps.get_models(include_auto_created=True) if model.__name__ not in kept]
    return {model.__name__: model.objects.count() for model in models if model._meta.app_label != "sessions"}


def test_deleting_takes_the_title_and_leaves_nothing_of_the_project(lead, reviewer, endpoint, monkeypatch):
    other = Person(lead.user, create_project(owner=lead.user, title="Other", question="Why?").project)
    other.upload(("other.ris", ris(STUDIES[:5])))
    before = rows()
    lead.upload(("search.ris", ris(STUDIES[:12])))
    few = [record.pk for record in lead.records()]
    lead.start_run(endpoint)
    lead.post("tags", name="Background")
    lead.bulk(f"tag:{lead.project.tags.get().pk}", few)
    reviewer.bulk("maybe", few[:3])
    lead.rule("abstract", "include")
    lead.decide(few[5], "exclude")
    lead.undo()
    judge(lead.member, (few[1], few[11]), same=True)
    work()
    lead.post("finish", explanation="Enough")
    files = [Path(upload.file.path) for upload in Upload.objects.order_by("pk")]

    assert "nothing was deleted" in lead.post("manage", step="delete", title="music?").text
    assert Decision.objects.exists()
    monkeypatch.setattr(ending, "BATCH", 3)
    lead.post("manage", step="delete", title="Music")
    assert lead.get("project").status_code == 404
    work()
    after = rows()
    assert {name: count for name, count in after.items() if count > before[name]} == {}
    assert (after["Project"], after["Record"], after["Member"]) == (1, 5, 1)
    assert [file.exists() for file in files] == [True, False]
