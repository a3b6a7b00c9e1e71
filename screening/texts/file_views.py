from django import forms
from django.contrib import messages
from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from screening.jobs.requests import request_job
from screening.models import FullText, Job, Member, Record
from screening.projects.access import for_members, page
from screening.texts import files
from screening.texts.order import most_alike
from screening.validation import MAX_ID, Refused, cleaned

# A browser's own PDF viewer needs `object-src` and its inline style. Nothing in the file may load or run anything.
FILE_POLICY = "default-src 'none'; object-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'self'"
OPENING = 2_000  # Characters: about an abstract.


class RecordForm(forms.Form):
    record = forms.IntegerField(min_value=1, max_value=MAX_ID, required=False)


class FindForm(forms.Form):
    q = forms.CharField(required=False, max_length=500, label="Search the records at full text")


def chosen_record(request: HttpRequest, member: Member) -> int | None:
    record = cleaned(RecordForm(request.POST))["record"]
    return get_object_or_404(Record.objects.sought(member.project).only("pk"), pk=record).pk if record else None


@require_POST
@for_members
def add(request: HttpRequest, member: Member) -> HttpResponse:
    record, chosen = chosen_record(request, member), request.FILES.getlist("files")
    if not chosen:
        messages.error(request, "Choose at least one file.")
    refusals = []
    for file in chosen:
        try:
            files.receive(member, file, record)
        except Refused as error:
            refusals.append(str(error))
    if refusals:
        messages.warning(
            request, " ".join(refusals[:3]) + f" {len(refusals) - 3} more were left out too." * (len(refusals) > 3)
        )
    return redirect("text", member.project_id, record) if record else redirect("texts", member.project_id)


@require_POST
@for_members
def match_again(request: HttpRequest, member: Member) -> HttpResponse:
    request_job(member.project, Job.Kind.TEXTS)
    return redirect("texts", member.project_id)


@for_members
def match(request: HttpRequest, member: Member, text_id: int) -> HttpResponse:
    project = member.project
    text = get_object_or_404(project.texts, pk=text_id, state=FullText.State.READ)
    if request.method == "POST" and (record := chosen_record(request, member)):
        files.attach(member, text, record, FullText.Match.PERSON)
        messages.success(request, f"{text} is now the file of {files.named(record)}.")
        return redirect("texts", project.pk)
    form = FindForm(request.GET)
    opening = " ".join(each.text for each in text.document.blocks if each.kind == "paragraph")[:OPENING]
    candidates = most_alike(project, text.title, opening=opening, **cleaned(form))
    taken = files.current_texts(project, [each.pk for each in candidates])
    return page(
        request, member, "texts/match.html", text=text, opening=opening, form=form, candidates=candidates, taken=taken
    )


@require_POST
@for_members
def remove(request: HttpRequest, member: Member, text_id: int) -> HttpResponse:
    files.remove(member, get_object_or_404(member.project.texts.defer("content"), pk=text_id))
    return redirect("texts", member.project_id)


@for_members
def download(request: HttpRequest, member: Member, text_id: int) -> FileResponse:
    text = get_object_or_404(member.project.texts.defer("content"), pk=text_id, state=FullText.State.READ)
    return file_response(text.file, text.name, is_pdf=text.is_pdf)


def file_response(file: FieldFile, name: str, *, is_pdf: bool) -> FileResponse:
    """Only a PDF is shown in the browser: XML could hold a script."""
    if not file.name or not file.storage.exists(file.name):
        raise Http404
    return FileResponse(
        file.open(),
        as_attachment=not is_pdf,
        filename=name,
        content_type="application/pdf" if is_pdf else "application/octet-stream",
        headers={"Content-Security-Policy": FILE_POLICY, "X-Content-Type-Options": "nosniff"},
    )
