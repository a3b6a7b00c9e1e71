from typing import Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router
from pydantic import Field

from calibration.fit import Fit
from screening import models
from screening.api.access import admitted
from screening.api.errors import Invalid, checked
from screening.api.schemas import Id, Output, Page, Paging, Parameters
from screening.models import Member, Stage, Status
from screening.queue.entries import Entry
from screening.records.rows import rows
from screening.records.search import SearchForm, own_choices, search
from screening.records.tags import tag_names
from screening.scoring.fits import latest_fit

router = Router(tags=["Records"])


class Filters(Parameters):
    q: str = Field("", description="Words that must all occur.")
    status: str = Field("", description="A status, `unsettled` or `full_text`.")
    text: str = Field("", description="A status at full text, or `unsettled`.")
    mine: Literal["", "on", "include", "exclude", "maybe"] = Field("", description="Your own vote; `on` for any.")
    tag: str = Field("", description="A tag's name.")
    lane: str = Field("", description="A lane of the queue.")
    sort: Literal["", "likeliest", "latest"] = ""


class PagedFilters(Filters, Paging):
    pass


class Verdict(Output):
    """What the AI makes of a record. It is blank wherever the pages hide it."""

    probability: float | None = Field(None, description="The calibrated chance of inclusion.")
    verdict: str = ""
    rating: str = ""
    llm_verdict: str = ""
    llm_rating: str = ""


class Citation(Output):
    id: int
    title: str
    abstract: str
    authors: list[str]
    year: int | None
    journal: str
    doi: str
    pmid: str
    ai: Verdict


class Record(Citation):
    import_id: int
    duplicate_of: int | None
    decision: Status = Field(description="On the title and abstract.")
    decided_by: Literal["", "person", "AI"]
    my_vote: str | None
    full_text_decision: Status | None
    tags: list[str]


class WholeRecord(Record):
    fields: dict[str, list[str]] = Field(description="Every field of the original entry.")


def citation(record: models.Record, entry: Entry | None) -> dict[str, Any]:
    own = {name: getattr(record, name) for name in Citation.model_fields if name != "ai"}
    return own | {"ai": entry._asdict() if entry else {}}


def found(member: Member, fit: Fit | None, filters: Filters) -> list[int]:
    data = filters.model_dump(include=set(Filters.model_fields))
    if filters.tag:
        data["tag"] = next((tag.pk for tag in member.project.tags.all() if tag.name == filters.tag), None)
        if data["tag"] is None:
            raise Invalid(tag="The project has no such tag.")
    form = SearchForm(data, member)
    if filters.lane and "lane" not in form.fields:
        raise Invalid(lane="The AI's verdicts are hidden in this project, and so are its lanes.")
    return search(member, fit, **checked(form))


def _shown(member: Member, fit: Fit | None, ids: list[int]) -> list[dict[str, Any]]:
    own, tags = own_choices(member, Stage.ABSTRACT, ids), tag_names(member.project, ids)
    return [
        citation(row.record, row.entry)
        | {
            "import_id": row.record.upload_id,
            "duplicate_of": row.record.duplicate_of_id,
            "decision": row.decision,
            "decided_by": row.decided_by,
            "my_vote": own.get(row.record.pk),
            "full_text_decision": row.text_decision or None,
            "tags": tags[row.record.pk],
            "fields": row.record.fields,
        }
        for row in rows(member, fit, ids)
    ]


@router.get("/projects/{project_id}/records", response=Page[Record])
def list_records(request: HttpRequest, project_id: Id, filters: Query[PagedFilters]) -> Any:
    """Without their duplicates, unless the status asks for those."""
    member = admitted(request, project_id)
    fit = latest_fit(member.project)
    return filters.of(found(member, fit, filters), lambda ids: _shown(member, fit, ids))


@router.get("/projects/{project_id}/records/{record_id}", response=WholeRecord)
def get_record(request: HttpRequest, project_id: Id, record_id: Id) -> Any:
    member = admitted(request, project_id)
    get_object_or_404(models.Record.objects.imported(member.project).only("pk"), pk=record_id)
    return _shown(member, latest_fit(member.project), [record_id])[0]
