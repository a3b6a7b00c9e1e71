from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from screening.api.access import admitted
from screening.api.errors import checked
from screening.api.schemas import Id, Input, Output, Page, Paging
from screening.jobs.requests import unfinished
from screening.models import Member, Mode, Stage
from screening.projects import changes
from screening.projects.access import for_leads, signed_in
from screening.projects.forms import ProjectForm
from screening.queue.blinding import seen_tally

router = Router(tags=["Projects"])


class Criteria(Input, Output):
    question: str
    inclusion: str = Field("", description="One criterion per line.")
    exclusion: str = ""


class NewProject(Criteria):
    title: str


class ListedProject(Output):
    id: int
    title: str
    archived: bool
    created_at: datetime
    is_admin: bool = Field(description="The caller's role.")
    is_lead: bool


class Counts(Output):
    """For a reviewer in a blind stage, maybes and conflicts count as pending."""

    total: int
    unread: int
    pending: int
    include: int
    exclude: int
    maybe: int
    conflict: int
    passed: int
    unretrieved: int
    duplicate: int = Field(description="Not part of the total.")


class Work(Output):
    kind: str
    active: bool
    done: int
    total: int
    error: str


class Project(ListedProject):
    criteria: Criteria
    reasons: list[str]
    modes: dict[Stage, Mode]
    counts: dict[Stage, Counts]
    jobs: list[Work] = Field(description="Background work that waits, runs or has failed.")


def _listed(member: Member) -> dict[str, Any]:
    own = {name: getattr(member.project, name) for name in ("id", "title", "archived", "created_at")}
    return own | {"is_admin": member.is_admin, "is_lead": member.is_lead}


def _whole(member: Member) -> dict[str, Any]:
    project = member.project
    return _listed(member) | {
        "jobs": list(unfinished(project)),  # First: when none is left, the counts read after them are final.
        "criteria": project.criteria,
        "reasons": project.reasons,
        "modes": {stage: project.mode_of(stage) for stage in Stage},
        "counts": {stage: seen_tally(member, stage) for stage in Stage},
    }


@router.get("/projects", response=Page[ListedProject])
def list_projects(request: HttpRequest, paging: Query[Paging]) -> Any:
    memberships = signed_in(request).memberships.select_related("project").order_by("project")
    return paging.of(memberships, lambda members: [_listed(each) for each in members])


@router.post("/projects", response={201: Project})
def create_project(request: HttpRequest, body: NewProject) -> Any:
    """The caller becomes its admin and lead."""
    return _whole(changes.create_project(owner=signed_in(request), **checked(ProjectForm(body.model_dump()))))


@router.get("/projects/{project_id}", response=Project)
def get_project(request: HttpRequest, project_id: Id) -> Any:
    return _whole(admitted(request, project_id))


@router.put("/projects/{project_id}/criteria", response=Project)
def revise_criteria(request: HttpRequest, project_id: Id, body: Criteria) -> Any:
    """For leads. Any change makes a new version."""
    member = admitted(request, project_id, for_leads)
    values = checked(ProjectForm(body.model_dump() | {"title": member.project.title}))
    changes.revise_criteria(member, **{name: values[name] for name in Criteria.model_fields})
    return _whole(member)
