import pytest

from screening.models import User
from screening.projects.changes import create_project
from tests.llm.scripted import ScriptedServer
from tests.screening.team import QUESTION, STUDIES, Person, ris


@pytest.fixture
def lead(db):
    """The project's admin and lead."""
    user = User.objects.create_user(email="lead@example.org", name="Lead", password="a long password")
    project = create_project(owner=user, title="Music", question=QUESTION).project
    project.seed = 0
    project.save()
    return Person(user, project)


@pytest.fixture
def project(lead):
    return lead.project


@pytest.fixture
def reviewer(lead):
    return lead.colleague("Reviewer")


@pytest.fixture
def site_admin(project):
    """Not a member of the project."""
    return Person(User.objects.create_superuser(email="admin@example.org", name="Site admin"), project)


@pytest.fixture
def records(lead):
    """The invented review, imported and ranked."""
    lead.upload(("search.ris", ris()))
    return lead.records()


@pytest.fixture
def few(lead):
    """The ids of a dozen of its records."""
    lead.upload(("search.ris", ris(STUDIES[:12])))
    return [record.pk for record in lead.records()]


@pytest.fixture
def dual(lead):
    """Two blind reviewers in both stages."""
    lead.post("choose-modes", abstract="dual", text="dual")
    lead.project.refresh_from_db()


@pytest.fixture
def server():
    with ScriptedServer() as scripted:
        yield scripted


@pytest.fixture
def endpoint(site_admin, server):
    return site_admin.add_endpoint(server.base_url, key="sk-invented-key")
