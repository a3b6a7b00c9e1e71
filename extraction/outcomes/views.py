from collections import Counter
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from extraction.models import Item, Outcome
from extraction.outcomes.forms import OutcomeForm, item_forms
from extraction.outcomes.protocol import is_double, protocol_of, set_double
from extraction.results.standing import results
from extraction.runs.plans import progress, read
from extraction.studies import details
from extraction.studies.listing import Trial, set_aside, trials
from screening.documents.limits import MAX_BYTES
from screening.models import Member
from screening.projects.access import for_leads, for_members, page
from screening.projects.changes import log


def shown_outcome(member: Member, outcome_id: int) -> Outcome:
    return get_object_or_404(member.project.outcomes, pk=outcome_id, hidden=False)


def by_comparison(member: Member) -> list[Outcome]:
    outcomes = list(member.project.outcomes.filter(hidden=False))
    order = [each.comparison for each in outcomes]
    return sorted(outcomes, key=lambda each: order.index(each.comparison))


@for_members
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    project, working = member.project, progress(member.project)
    studies = trials(project)
    unjudged = {each.key for each in details.unjudged(project, studies)}
    return page(
        request,
        member,
        "extraction/overview.html",
        rows=[_row(member, each, studies) for each in by_comparison(member)],
        studies=[(each, each.key in unjudged) for each in studies],
        double=is_double(project),
        aside=set_aside(project, studies),
        hidden=project.outcomes.filter(hidden=True),
        max_files=settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        max_megabytes=MAX_BYTES // 2**20,
        **working,
    )


def _row(member: Member, outcome: Outcome, studies: list[Trial]) -> dict[str, Any]:
    """How far an outcome has come, and what it needs of this member next."""
    found = results(outcome, studies)
    return {
        "outcome": outcome,
        "results": found,
        "states": Counter(each.state for each in found),
        "settled": sum(each.settled for each in found),
        "first": next((each for each in found if each.needs(member)), None),
        "unread": any(each.unread and not each.settled for each in found),
    }


@for_members
def outcome(request: HttpRequest, member: Member, outcome_id: int) -> HttpResponse:
    chosen, working = shown_outcome(member, outcome_id), progress(member.project)
    return page(request, member, "extraction/outcome.html", **_row(member, chosen, trials(member.project)), **working)


@for_leads
def edit(request: HttpRequest, member: Member, outcome_id: int | None = None) -> HttpResponse:
    project = member.project
    chosen = shown_outcome(member, outcome_id) if outcome_id else Outcome(project=project)
    last = None if outcome_id else project.outcomes.values("intervention", "comparator").last()
    form = OutcomeForm(request.POST or None, instance=chosen, initial=last)
    if form.is_valid():
        with transaction.atomic():
            protocol_of(project)
            form.save()
            log(member, f"{'Changed' if outcome_id else 'Added'} an outcome: {chosen}, for {chosen.comparison}.")
            read(chosen)
        return redirect("outcome", project.pk, chosen.pk)
    return page(request, member, "extraction/edit.html", form=form, outcome_id=outcome_id)


@require_POST
@for_leads
def hide(request: HttpRequest, member: Member, outcome_id: int) -> HttpResponse:
    chosen, hidden = get_object_or_404(member.project.outcomes, pk=outcome_id), "back" not in request.POST
    with transaction.atomic():
        Outcome.objects.filter(pk=chosen.pk).update(hidden=hidden)
        log(member, f"{'Set aside' if hidden else 'Brought back'} the outcome {chosen}.")
    return redirect("extract", member.project_id)


@for_leads
def protocol(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if not project.archived:
        protocol_of(project)
    sets = {
        kind.value: item_forms(kind)(request.POST or None, queryset=project.items.filter(kind=kind), prefix=kind.value)
        for kind in Item.Kind
    }
    if request.method == "POST" and all(each.is_valid() for each in sets.values()):
        with transaction.atomic():
            set_double(member, "double" in request.POST)
            for kind, each in sets.items():
                for item in each.save(commit=False):
                    item.project, item.kind = project, kind
                    item.save()
            if any(each.has_changed() for each in sets.values()):
                log(member, "Changed the form for studies' characteristics and risk of bias.")
        messages.success(request, "Saved.")
        added = any(each.new_objects for each in sets.values())  # They may want more blank rows.
        return redirect("protocol" if added else "extract", project.pk)
    return page(request, member, "extraction/protocol.html", sets=sets, double=is_double(project))
