"""The list of records at full text, and linking them as studies."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from screening.documents.limits import MAX_BYTES
from screening.jobs.requests import unfinished
from screening.models import Job, Member, Record, Stage, Status
from screening.projects.access import for_members, page
from screening.queue.blinding import seen_tally, statuses_seen_as
from screening.records.rows import rows
from screening.records.search import GROUPS, own_choices
from screening.texts import files, studies
from screening.texts.file_views import FindForm, chosen_record
from screening.texts.order import awaiting, most_alike
from screening.validation import cleaned

PAGE_SIZE = 50
LOOSE_SHOWN = 100
TABS = {
    "": "All",
    "awaiting": "For you to read",
    "missing": "No file yet",
    "unsettled": "Not settled yet",
    **{status.value: status.label for status in (Status.INCLUDE, Status.EXCLUDE, Status.UNRETRIEVED)},
}


class ListForm(forms.Form):
    show = forms.ChoiceField(choices=TABS, required=False)


@for_members
def texts(request: HttpRequest, member: Member) -> HttpResponse:
    project, show = member.project, cleaned(ListForm(request.GET))["show"]
    jobs = list(unfinished(project).filter(kind=Job.Kind.TEXTS))  # First, so that the page cannot stop polling early.
    have = files.current_texts(project)
    lists = _lists(member, have)
    shown = Paginator(lists[show], PAGE_SIZE).get_page(request.GET.get("page"))
    own, numbers = own_choices(member, Stage.TEXT, list(shown)), studies.study_numbers(project)
    return page(
        request,
        member,
        "texts/list.html",
        tally=seen_tally(member, Stage.TEXT),
        studies=len(studies.included_studies(project)),
        for_you=len(lists["awaiting"]),
        with_file=len(have.keys() & set(lists[""])),
        show=show,
        tabs=[(key, name, len(lists[key])) for key, name in TABS.items()],
        page=shown,
        rows=[
            (row, own.get(pk), have.get(pk), numbers.get(pk))
            for pk, row in zip(shown, rows(member, None, list(shown)), strict=True)
        ],
        loose=Paginator(files.loose(project, stuck=any(job.error for job in jobs)).order_by("pk"), LOOSE_SHOWN).page(1),
        jobs=jobs,
        busy=any(job.active for job in jobs),
        max_megabytes=MAX_BYTES // 2**20,
        max_files=settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    )


def _lists(member: Member, have: dict[int, int]) -> dict[str, list[int]]:
    statuses = sorted(Record.objects.sought(member.project).values_list("pk", "text_status"))
    lists = {
        "": [pk for pk, _ in statuses],
        "awaiting": sorted(awaiting(member).values_list("pk", flat=True)),
        "missing": [pk for pk, status in statuses if status == "unread" and pk not in have],
    }
    for key in TABS.keys() - lists.keys():
        wanted = set(statuses_seen_as(member, Stage.TEXT, GROUPS.get(key, [key])))
        lists[key] = [pk for pk, status in statuses if status in wanted]
    return lists


@for_members
def study(request: HttpRequest, member: Member, record_id: int) -> HttpResponse:
    project = member.project
    record = get_object_or_404(Record.objects.sought(project), pk=record_id)
    if request.method == "POST":
        if "unlink" in request.POST:
            studies.unlink(member, record.pk)
            messages.success(request, "This report is now a study of its own.")
        elif (other := chosen_record(request, member)) and other != record.pk:
            studies.link(member, record.pk, other)
            messages.success(request, f"This report and {files.named(other)} now count as one study.")
        return redirect("text", project.pk, record.pk)
    form = FindForm(request.GET)
    candidates = most_alike(project, record.title, but=record.pk, **cleaned(form))
    linked = studies.sister_reports(project, record.pk)
    return page(request, member, "texts/study.html", subject=record, form=form, candidates=candidates, linked=linked)
