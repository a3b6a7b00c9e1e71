from collections.abc import Callable, Iterator

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from calibration.fit import Fit
from screening.ai.identity import current_run
from screening.models import Member, Mode, Record, Stage
from screening.projects.access import for_members, page
from screening.queue import deciding
from screening.queue.blinding import OPEN, visible
from screening.queue.cards import Card
from screening.queue.forms import SettleForm
from screening.queue.settling import histories, standing_decisions
from screening.records import export
from screening.records.bulk import MOST
from screening.records.bulk_views import BulkForm
from screening.records.rows import rows
from screening.records.search import SearchForm, own_choices, search
from screening.records.tags import tag_names
from screening.scoring.fits import latest_fit
from screening.validation import cleaned

PAGE_SIZE = 50
FORMATS: dict[str, tuple[Callable[..., Iterator[bytes]], str]] = {
    "csv": (export.as_csv, "text/csv; charset=utf-8"),
    "xlsx": (export.as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "ris": (export.as_ris, "application/x-research-info-systems; charset=utf-8"),
}


@for_members
def records(request: HttpRequest, member: Member) -> HttpResponse:
    form, fit = SearchForm(request.GET, member), latest_fit(member.project)
    found = Paginator(search(member, fit, **form.cleaned_data) if form.is_valid() else [], PAGE_SIZE)
    shown = found.get_page(request.GET.get("page"))
    ids = list(shown)
    own, tags = own_choices(member, Stage.ABSTRACT, ids), tag_names(member.project, ids)
    return page(
        request,
        member,
        "records/list.html",
        form=form,
        page=shown,
        rows=[(row, own.get(row.record.pk), tags[row.record.pk]) for row in rows(member, fit, ids)],
        bulk=BulkForm(None, member.project),
        most=MOST,
    )


@for_members
def record(request: HttpRequest, member: Member, record_id: int) -> HttpResponse:
    project = member.project
    found = get_object_or_404(Record.objects.imported(project).only("duplicate_of"), pk=record_id)
    if request.method == "POST":
        values = cleaned(SettleForm(request.POST))
        values.update(record=record_id)
        messages.success(request, f"Saved: {deciding.decide(member, **values)}.")
    if request.method == "POST" or found.duplicate_of_id:
        return redirect("record", project.pk, found.duplicate_of_id or record_id)
    [row] = rows(member, latest_fit(project), [record_id])
    history = histories(visible(member).select_related("reviewer"), [record_id])[record_id, Stage.ABSTRACT]
    standing = standing_decisions(history)
    own = next((each for each in standing if each.reviewer_id == member.user_id and not each.imported), None)
    return page(
        request,
        member,
        "records/detail.html",
        row=row,
        card=Card(project, row.record, row.entry, own.note if own else ""),
        own=own,
        blind=project.mode == Mode.DUAL and (not member.is_lead or row.record.status in OPEN),
        duplicates=row.record.duplicates.imported(project).select_related("upload"),
        fields=row.record.fields.items(),
        history=history,
        standing=standing,
        answer=row.record.answers.filter(run=current_run(project)).select_related("run").first(),
    )


@for_members
def download(request: HttpRequest, member: Member, extension: str) -> StreamingHttpResponse:
    if extension not in FORMATS:
        raise Http404
    fit = latest_fit(member.project)
    return as_download(member, fit, search(member, fit, **cleaned(SearchForm(request.GET, member))), extension)


def as_download(member: Member, fit: Fit | None, ids: list[int], extension: str) -> StreamingHttpResponse:
    write, content_type = FORMATS[extension]
    lines = write(member, fit, ids)
    disposition = content_disposition_header(True, f"{slugify(member.project.title) or 'records'}.{extension}")
    return StreamingHttpResponse(lines, content_type=content_type, headers={"Content-Disposition": disposition})
