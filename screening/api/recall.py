from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import Field

from screening.api.access import admitted
from screening.api.schemas import Id, Output
from screening.models import Project
from screening.recall.standing import standing

router = Router(tags=["Recall"])


class Evidence(Output):
    kind: Project.Stop
    found: int = Field(description="Includes that a person confirmed.")
    recall: float | None = Field(description="The estimate of recall so far.")
    lower: float | None = Field(description="Its lower bound, by this kind of evidence.")
    waiting: int = Field(description="Records that must be read or settled whatever the bound says.")
    to_read: int = Field(description="The reading still expected.")
    draws: int = Field(description="Settled draws of the running audit.")


class Finish(Output):
    met: bool
    statement: str
    explanation: str
    created_at: datetime


class Recall(Output):
    target: float
    can_finish: bool
    reason: str = Field(description="What the evidence says, in the Recall page's words.")
    busy: bool = Field(description="Background work may yet change these figures.")
    threshold: float | None
    evidence: Evidence | None
    finish: Finish | None


@router.get("/projects/{project_id}/recall", response=Recall)
def get_recall(request: HttpRequest, project_id: Id) -> Any:
    now = standing(admitted(request, project_id).project)
    said = {name: getattr(now, name) for name in ("can_finish", "reason", "busy", "evidence", "finish")}
    return said | {"target": now.project.target, "threshold": now.fit.threshold if now.fit else None}
