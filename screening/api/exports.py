from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Query, Router, UploadedFile
from pydantic import Field

from screening import models
from screening.api.access import FILES, admitted, count, count_upload
from screening.api.records import Filters, found
from screening.api.schemas import Id, Output
from screening.archive import arriving
from screening.archive.views import as_download
from screening.projects.access import for_leads_and_admins, signed_in
from screening.records import views as records
from screening.scoring.fits import latest_fit

router = Router(tags=["Exports and archives"])


class Arrival(Output):
    id: int
    name: str
    state: models.Arrival.State
    cause: str = Field(description="Why it was refused.")
    project_id: int | None = Field(description="The new project, once it is imported.")
    created_at: datetime


def _file(*types: str) -> dict[str, Any]:
    content = {each.split(";")[0]: {"schema": {"type": "string", "format": "binary"}} for each in types}
    return {"responses": {200: {"description": "The file", "content": content}}}


def _shown(arrival: models.Arrival) -> dict[str, Any]:
    return vars(arrival) | {"project_id": arrival.project_id if arrival.state == arrival.State.IMPORTED else None}


@router.get(
    "/projects/{project_id}/export.{extension}", openapi_extra=_file(*(kind for _, kind in records.FORMATS.values()))
)
def export_records(
    request: HttpRequest, project_id: Id, extension: Literal["csv", "xlsx", "ris"], filters: Query[Filters]
) -> Any:
    """The records that the same filters list, with the decisions that you may see."""
    member = admitted(request, project_id)
    fit = latest_fit(member.project)
    ids = found(member, fit, filters)
    count(request, FILES)
    return records.as_download(member, fit, ids, extension)


@router.get("/projects/{project_id}/archive.zip", openapi_extra=_file("application/zip"))
def export_archive(request: HttpRequest, project_id: Id) -> Any:
    """For leads and project admins, unless it would reveal a blind vote."""
    member = admitted(request, project_id, for_leads_and_admins)
    count(request, FILES)
    return as_download(member)


@router.post("/archives", response={202: Arrival})
def import_archive(request: HttpRequest, file: File[UploadedFile]) -> Any:
    """A job makes a new project of it: ask for the archive until it is no longer `waiting`."""
    count_upload(request)
    return _shown(arriving.receive(signed_in(request), file))


@router.get("/archives/{archive_id}", response=Arrival)
def get_archive(request: HttpRequest, archive_id: Id) -> Any:
    arriving.give_up_crashed(signed_in(request))
    return _shown(get_object_or_404(signed_in(request).arrivals, pk=archive_id))
