from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from screening.models import Member, Record, Upload
from screening.projects.access import for_leads, for_members, page
from screening.projects.changes import log
from screening.records.tags import give, take
from screening.validation import cleaned

MOST_TAGS = 50


class TagForm(forms.Form):
    name = forms.CharField(max_length=60, label="New tag")


@for_members
def tags(request: HttpRequest, member: Member) -> HttpResponse:
    existing, form = member.project.tags, TagForm(request.POST or None)
    if form.is_valid() and existing.count() >= MOST_TAGS:
        form.add_error("name", f"A project has at most {MOST_TAGS} tags.")
    if form.is_valid():
        tag, new = existing.get_or_create(**form.cleaned_data)
        if new:
            log(member, f"Added the tag “{tag}”.")
        return redirect("tags", member.project_id)
    present = Q(records__upload__state=Upload.State.IMPORTED)
    uses = Count(Coalesce("records__duplicate_of", "records"), distinct=True, filter=present)
    return page(request, member, "records/tags.html", form=form, tags=existing.annotate(uses=uses).order_by("name"))


@require_POST
@for_leads
@transaction.atomic
def change(request: HttpRequest, member: Member, tag_id: int) -> HttpResponse:
    existing = member.project.tags
    tag = get_object_or_404(existing, pk=tag_id)
    if "delete" in request.POST:
        log(member, f"Deleted the tag “{tag}”.")
        tag.delete()
    elif existing.filter(name=(name := cleaned(TagForm(request.POST))["name"])).exists():
        messages.error(request, f"There is a tag called “{name}” already.")
    else:
        log(member, f"Renamed the tag “{tag}” to “{name}”.")
        existing.filter(pk=tag.pk).update(name=name)
    return redirect("tags", member.project_id)


@require_POST
@for_members
@transaction.atomic
def toggle(request: HttpRequest, member: Member, record_id: int, tag_id: int) -> HttpResponse:
    tag = get_object_or_404(member.project.tags, pk=tag_id)
    record = get_object_or_404(Record.objects.imported(member.project).only("duplicate_of"), pk=record_id)
    (give if "on" in request.POST else take)(tag, [record.duplicate_of_id or record.pk])
    return HttpResponse(status=204)
