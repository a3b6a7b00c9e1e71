from datetime import date, datetime
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Router, UploadedFile
from ninja.errors import HttpError
from pydantic import Field

from screening.api.access import admitted, count_upload
from screening.api.errors import checked
from screening.api.schemas import Id, Input, Output, Page, Paging
from screening.models import Member, Upload
from screening.projects.access import for_admins
from screening.references.reading import MAX_BYTES
from screening.references.reference import Problem
from screening.uploads import receiving
from screening.uploads.forms import ColumnsForm, SearchForm

router = Router(tags=["Imports"])


class Columns(Input):
    title: str
    abstract: str = ""


class ListedImport(Output):
    id: int
    name: str
    source: str
    searched_on: date | None
    state: Upload.State = Field(description="`asking` means that a table's columns must be chosen.")
    cause: str = Field(description="Why it was refused.")
    format: str
    record_count: int
    without_abstract: int
    created_at: datetime


class Import(ListedImport):
    problems: list[Problem]
    header: list[str] = Field(description="While it is asking, the table's columns.")


def _present(member: Member) -> Any:
    return member.project.uploads.exclude(state=Upload.State.WITHDRAWN).order_by("pk")


def _whole(upload: Upload) -> dict[str, Any]:
    return vars(upload) | {"header": upload.preview["header"] if upload.state == Upload.State.ASKING else []}


@router.get("/projects/{project_id}/imports", response=Page[ListedImport])
def list_imports(request: HttpRequest, project_id: Id, paging: Query[Paging]) -> Any:
    return paging.of(_present(admitted(request, project_id)).defer("problems"))


@router.post("/projects/{project_id}/imports", response={202: Import})
def add_import(
    request: HttpRequest, project_id: Id, file: File[UploadedFile], source: Form[str] = "", searched_on: Form[str] = ""
) -> Any:
    """For project admins. A job reads the file: ask for the import until it is no longer `waiting`.

    A file that is in the project already is refused, so sending one twice adds nothing.
    """
    member = admitted(request, project_id, for_admins)
    search = checked(SearchForm({"source": source, "searched_on": searched_on}))
    if (file.size or 0) > MAX_BYTES:
        raise HttpError(413, f"The file is larger than the limit of {MAX_BYTES // 2**20} MB.")
    count_upload(request)
    return _whole(receiving.receive(member, file, **search))


@router.get("/projects/{project_id}/imports/{import_id}", response=Import)
def get_import(request: HttpRequest, project_id: Id, import_id: Id) -> Any:
    return _whole(get_object_or_404(_present(admitted(request, project_id)), pk=import_id))


@router.put("/projects/{project_id}/imports/{import_id}/columns", response={202: Import})
def choose_columns(request: HttpRequest, project_id: Id, import_id: Id, body: Columns) -> Any:
    """For project admins."""
    upload = get_object_or_404(_present(admitted(request, project_id, for_admins)), pk=import_id)
    if upload.state != Upload.State.ASKING:
        raise HttpError(409, "This import is not asking for its columns.")
    receiving.choose_columns(upload, checked(ColumnsForm(body.model_dump(), upload.preview)))
    return _whole(upload)


@router.delete("/projects/{project_id}/imports/{import_id}", response={204: None})
def take_back_import(request: HttpRequest, project_id: Id, import_id: Id) -> None:
    """For project admins, until someone has decided on one of its records."""
    member = admitted(request, project_id, for_admins)
    receiving.withdraw(member, get_object_or_404(_present(member), pk=import_id))
