"""Tokens, and every call as each role."""

import uuid
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from limits import RateLimitItemPerMinute

from screening.api import access
from screening.models import Decision, Token
from screening.projects.changes import create_project
from tests.screening.api.calling import Caller
from tests.screening.team import Person

AUDIENCES = {
    "signed in": "list_projects create_project import_archive get_archive",
    "members": """get_project list_imports get_import list_records get_record list_decisions decide undo next_cards
        get_recall export_records""",
    "leads": "revise_criteria",
    "admins": "add_import choose_columns take_back_import",
    "leads and admins": "export_archive",
}


def named(*audiences):
    return {name for audience in audiences for name in AUDIENCES[audience].split()}


IN_A_PROJECT = named(*AUDIENCES) - named("signed in")


def operations():
    paths = Client().get("/api/openapi.json").json()["paths"]
    return {each["operationId"]: (method, path, each) for path, ways in paths.items() for method, each in ways.items()}


def walk(client, project, record):
    """The status of each call, made with input that it would accept."""
    ids = {
        "project_id": project.pk,
        "record_id": record,
        "import_id": project.uploads.earliest("pk").pk,
        "archive_id": 1,
    }
    bodies = {
        "create_project": {"title": "New", "question": "Why?"},
        "revise_criteria": {"question": "Why?"},
        "choose_columns": {"title": "A"},
        "decide": {"key": uuid.uuid4(), "record": record, "choice": "include"},
        "undo": {"key": uuid.uuid4()},
    }
    statuses = {}
    for name, (method, path, described) in operations().items():
        url = path.format(**ids, extension="csv")
        if "multipart/form-data" in described.get("requestBody", {}).get("content", {}):
            response = client.post(url, {"file": SimpleUploadedFile("a.csv", b"title\nA")})
        else:
            response = getattr(client, method)(url, bodies.get(name), content_type="application/json")
        assert response.status_code < 400 or response.json()["detail"]
        statuses[name] = response.status_code
    return statuses


def having(status, statuses):
    return {name for name, each in statuses.items() if each == status}


@pytest.fixture
def record(lead, few):
    """Decided, so that no walk can take its file back."""
    lead.decide(few[0], "include")
    return few[0]


def test_every_call_has_its_audience_listed_here():
    assert set(operations()) == named(*AUDIENCES)


def test_neither_a_visitor_nor_a_browsers_session_gets_in(lead, record):
    for client in (Client(), lead.client, Client(headers={"Authorization": "Bearer rcl_wröng"})):
        assert set(walk(client, lead.project, record).values()) == {401}
    assert (
        Client().get(reverse("tokens")).status_code == Caller(lead).client.get(lead.url("project")).status_code == 302
    )


def test_an_outsider_gets_nothing_even_as_site_admin(project, record, site_admin):
    assert having(404, walk(Caller(site_admin).client, project, record)) == {*IN_A_PROJECT, "get_archive"}


@pytest.mark.parametrize(
    ("roles", "refused"),
    [
        ({}, named("leads", "admins", "leads and admins")),
        ({"is_lead": True}, named("admins")),
        ({"is_admin": True}, named("leads")),
        ({"is_admin": True, "is_lead": True}, set()),
    ],
)
def test_each_role_is_refused_the_others_work_and_no_more(lead, record, roles, refused):
    statuses = walk(Caller(lead.colleague("Other", **roles)).client, lead.project, record)
    assert having(403, statuses) == refused
    assert {statuses[name] for name in named("members")} == {200}


def test_nothing_changes_by_a_reading_token_or_in_an_archived_project(lead, record):
    changes = {name for name, (method, _, _) in operations().items() if method != "get"}
    assert having(403, walk(Caller(lead, writes=False).client, lead.project, record)) == changes
    lead.post("manage", step="archive")
    assert having(403, walk(Caller(lead).client, lead.project, record)) == changes & IN_A_PROJECT


def test_another_projects_things_cannot_be_reached_through_ones_own(lead, few, site_admin):
    other = Caller(Person(site_admin.user, create_project(owner=site_admin.user, title="B", question="?").project))
    upload = f"/imports/{lead.project.uploads.get().pk}"
    answers = (
        other.get(f"/records/{few[0]}"),
        other.decide(few[0], "exclude"),
        other.get(upload),
        other.send("DELETE", upload),
        other.get(f"/api/archives/{lead.user.arrivals.create(name='theirs.zip').pk}"),
    )
    assert {each.status_code for each in answers} == {404}
    assert not Decision.objects.exists()


def test_a_token_is_shown_once_and_stored_nowhere(lead):
    caller = Caller(lead)
    assert caller.get().status_code == 200
    stored = [Token.objects.values(), [each.get_decoded() for each in Session.objects.all()]]
    assert caller.secret not in lead.client.get(reverse("tokens")).text + str(stored)
    assert Token.objects.get().used_on == timezone.now().date()


@pytest.mark.parametrize("end", ["revoked", "expired", "new password", "inactive", "deactivated and reactivated"])
def test_a_token_ends(lead, site_admin, end):
    caller, revoke = Caller(lead), reverse("revoke-token", args=[Token.objects.get().pk])
    assert (site_admin.client.post(revoke).status_code, caller.get().status_code) == (404, 200)
    if end == "revoked":
        lead.client.post(revoke)
    elif end == "expired":
        Token.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    elif end == "new password":
        lead.user.set_password("another long password")
        lead.user.save()
    elif end == "inactive":
        lead.user.is_active = False
        lead.user.save()
    else:
        for change in ("deactivate", "reactivate"):
            site_admin.client.post(reverse("change-person", args=[lead.user.pk]), {"change": change})
    assert caller.get().status_code == 401


def test_the_rate_is_limited_by_person_and_says_when_to_come_back(lead, reviewer, monkeypatch):
    monkeypatch.setattr(access, "CALLS", RateLimitItemPerMinute(2))
    *allowed, refused = (Caller(lead).get() for _ in range(3))
    assert [each.status_code for each in (*allowed, refused, Caller(reviewer).get())] == [200, 200, 429, 200]
    assert 0 < int(refused.headers["Retry-After"]) <= 60
