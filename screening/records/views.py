from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from screening.ai.runs import current_run
from screening.models import Member, Record
from screening.projects.access import for_members, page
from screening.queue import deciding
from screening.queue.cards import Card
from screening.queue.forms import DecisionForm
from screening.records import export
from screening.records.rows import rows
from screening.records.search import SearchForm, search
from screening.scoring.fits import latest_fit
from screening.validation import cleaned

PAGE_SIZE = 50
FORMATS = {
    "csv": (export.as_csv, "text/csv; charset=utf-8"),
    "ris": (export.as_ris, "application/x-research-info-systems; charset=utf-8"),
}


@for_members
def records(request: HttpRequest, member: Member) -> HttpResponse:
    form, fit = SearchForm(request.GET), latest_fit(member.project)
    found = Paginator(search(member, fit, **form.cleaned_data) if form.is_valid() else [], PAGE_SIZE)
    shown = found.get_page(request.GET.get("page"))
    return page(
        request, member, "records/list.html", form=form, page=shown, rows=rows(member.project, fit, list(shown))
    )


@for_members
def record(request: HttpRequest, member: Member, record_id: int) -> HttpResponse:
    project = member.project
    get_object_or_404(Record.objects.of(project).only("pk"), pk=record_id)
    if request.method == "POST":
        values = cleaned(DecisionForm(request.POST))
        values["record"] = record_id
        messages.success(request, f"Saved: {deciding.decide(member, **values, overrules=member.is_lead)}.")
        return redirect("record", project.pk, record_id)
    [row] = rows(project, latest_fit(project), [record_id])
    history = list(row.record.decisions.select_related("reviewer").order_by("pk"))
    standing = deciding.standing_decisions(history)
    own = next((decision for decision in standing if decision.reviewer_id == member.user_id), None)
    return page(
        request,
        member,
        "records/detail.html",
        row=row,
        card=Card(project, row.record, row.entry, own.note if own else ""),
        own=own,
        fields=row.record.fields.items(),
        history=history,
        standing=standing,
        answer=row.record.answers.filter(run=current_run(project)).select_related("run").first(),
    )


@for_members
def download(request: HttpRequest, member: Member, extension: str) -> StreamingHttpResponse:
    if extension not in FORMATS:
        raise Http404
    write, content_type = FORMATS[extension]
    project, fit = member.project, latest_fit(member.project)
    lines = write(project, fit, search(member, fit, **cleaned(SearchForm(request.GET))))
    disposition = content_disposition_header(True, f"{slugify(project.title) or 'records'}.{extension}")
    return StreamingHttpResponse(lines, content_type=content_type, headers={"Content-Disposition": disposition})
