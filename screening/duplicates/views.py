from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from screening.duplicates import judging
from screening.duplicates.comparing import LONGEST, Comparison, most_alike
from screening.models import Member, Pair, Record
from screening.projects.access import for_members, page
from screening.validation import MAX_ID, cleaned

PAGE_SIZE = 10
TABS = {Pair.State.UNSURE: "To check", Pair.State.MERGED: "Merged", Pair.State.APART: "Kept apart"}


class ListForm(forms.Form):
    state = forms.ChoiceField(choices=Pair.State.choices, required=False)
    record = forms.IntegerField(min_value=1, max_value=MAX_ID, required=False)


class FlagForm(forms.Form):
    twin = forms.IntegerField()


@for_members
def pairs(request: HttpRequest, member: Member) -> HttpResponse:
    asked = cleaned(ListForm(request.GET))
    state = asked["state"] or Pair.State.UNSURE
    chosen = judging.shown_pairs(member.project, state).order_by("-changed_at", "pk")
    if asked["record"]:
        chosen = chosen.filter(second__duplicate_of=asked["record"])
    shown = Paginator(chosen.values_list("pk", flat=True), PAGE_SIZE).get_page(request.GET.get("page"))
    loaded = Pair.objects.select_related("first__upload", "second__upload", "judge").in_bulk(list(shown))
    return page(
        request,
        member,
        "duplicates/pairs.html",
        state=state,
        tabs=[(key, name, judging.shown_pairs(member.project, key).count()) for key, name in TABS.items()],
        page=shown,
        rows=[(loaded[pk], Comparison(loaded[pk].first, loaded[pk].second)) for pk in shown],
    )


@require_POST
@for_members
def judge(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    pair = get_object_or_404(member.project.pairs, pk=pair_id)
    judging.judge(member, (pair.first_id, pair.second_id), same="same" in request.POST)
    messages.success(request, "Merged." if "same" in request.POST else "Kept apart. Both records are screened.")
    back = {"state": pair.state, "page": request.POST.get("page", 1)}
    return redirect(f"{reverse('pairs', args=[member.project_id])}?{urlencode(back)}")


@for_members
def flag(request: HttpRequest, member: Member, record_id: int) -> HttpResponse:
    """A reviewer has seen this record before, and picks its twin."""
    project = member.project
    record = get_object_or_404(Record.objects.imported(project), pk=record_id)
    if request.method == "POST":
        others = Record.objects.imported(project).exclude(pk=record_id)
        twin = get_object_or_404(others, pk=cleaned(FlagForm(request.POST))["twin"])
        kept = record.duplicate_of_id or record.pk, twin.duplicate_of_id or twin.pk
        if kept[0] != kept[1]:
            judging.judge(member, kept, same=True)
        messages.success(request, "Merged. You can undo that among the Import page's duplicates.")
        return redirect("screen", project.pk)
    title = request.GET.get("title", "").strip()[:LONGEST]
    comparisons = [Comparison(record, other) for other in most_alike(project, record, title)]
    return page(request, member, "duplicates/flag.html", comparisons=comparisons, title=title)
