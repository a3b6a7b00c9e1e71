from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.db import IntegrityError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router
from ninja.errors import HttpError
from pydantic import Field

from screening import models
from screening.api.access import admitted
from screening.api.errors import Invalid, checked
from screening.api.schemas import Id, Input, Output, Page, Paging
from screening.models import Member, Record, Stage, Upload
from screening.queue import deciding
from screening.queue.blinding import visible
from screening.queue.forms import DecisionForm

router = Router(tags=["Decisions"])

REUSED = "That key was used for something else. Make a new one for each decision and each undo."


class Undo(Input):
    key: UUID = Field(description="Any new UUID. Sending the call again with the same one changes nothing.")
    stage: Stage = Stage.ABSTRACT


class NewDecision(Undo):
    record: Id
    choice: Literal["include", "exclude", "maybe", "unretrieved"]
    reason: str = Field("", max_length=200, description="For an exclusion. At full text it is required.")
    note: str = Field("", max_length=10_000)
    seconds: float | None = Field(None, ge=0, description="The reading time, for the team's pace.")
    overrules: list[Id] = Field([], max_length=100, description="For a lead: the decisions that this one settles.")


class Decision(Output):
    id: int
    record_id: int
    stage: Stage
    choice: models.Decision.Choice
    reason: str
    note: str
    author: str
    imported: bool
    undoes_id: int | None
    overrules: list[int]
    created_at: datetime


class Undone(Output):
    undone: Decision | None = Field(description="Null if there was nothing to take back.")


class DecisionFilters(Paging):
    record: Id | None = Field(None, description="Its duplicates' decisions come with its own.")
    stage: Stage | None = None
    mine: bool = False


def _own(member: Member) -> QuerySet[models.Decision]:
    return member.project.decisions.filter(reviewer=member.user_id)


@router.get("/projects/{project_id}/decisions", response=Page[Decision])
def list_decisions(request: HttpRequest, project_id: Id, filters: Query[DecisionFilters]) -> Any:
    """Those that you may see, oldest first. A change of mind and an undo are decisions of their own."""
    member = admitted(request, project_id)
    absent = member.project.uploads.exclude(state=Upload.State.IMPORTED)
    decisions = visible(member).exclude(record__in=Record.objects.filter(upload__in=absent))
    if filters.record:
        decisions = decisions.filter(record__in=Record.objects.with_duplicates([filters.record]))
    if filters.stage:
        decisions = decisions.filter(stage=filters.stage)
    if filters.mine:
        decisions = decisions.filter(reviewer=member.user_id, imported=False)
    return filters.of(decisions.select_related("reviewer").defer("entry").order_by("pk"))


@router.post("/projects/{project_id}/decisions", response=Decision)
def decide(request: HttpRequest, project_id: Id, body: NewDecision) -> Any:
    """Your vote, which replaces any earlier one of yours on the record."""
    member = admitted(request, project_id)
    if body.reason and body.choice != "exclude":
        raise Invalid(reason="Only an exclusion has a reason. Use the note.")
    # The stage decides which choices are allowed, and `deciding` knows which.
    values = checked(DecisionForm(body.model_dump() | {"token": body.key, "choice": "maybe"}))
    values["choice"] = body.choice
    get_object_or_404(Record.objects.imported(member.project).only("pk"), pk=body.record)
    try:
        made = deciding.decide(member, **values, stage=body.stage, overrules=body.overrules)
    except IntegrityError:  # The key is another project's.
        raise HttpError(409, REUSED) from None
    sent = member.user_id, body.record, body.stage, body.choice, values["reason"], values["note"]
    if (made.reviewer_id, made.record_id, made.stage, made.choice, made.reason, made.note) != sent:
        raise HttpError(409, REUSED)
    return made


@router.post("/projects/{project_id}/decisions/undo", response=Undone)
def undo(request: HttpRequest, project_id: Id, body: Undo) -> Any:
    """Take back your latest standing decision in the stage. Its record returns to the top of your queue."""
    member = admitted(request, project_id)
    repeats = _own(member).filter(stage=body.stage, undoes__isnull=False)
    if models.Decision.objects.filter(token=body.key).exclude(pk__in=repeats).exists():
        raise HttpError(409, REUSED)
    return {"undone": deciding.undo(member, token=body.key, stage=body.stage)}
