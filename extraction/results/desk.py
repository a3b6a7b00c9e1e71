"""The page where a person checks one study's numbers, with the document beside the form."""

import json
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from extraction.outcomes.views import shown_outcome
from extraction.results.figures import Figure, summary
from extraction.results.forms import EntryForm, for_script
from extraction.results.standing import Result, results
from extraction.studies.listing import trials
from extraction.studies.paper import paper
from screening.kept import acknowledged
from screening.models import Member
from screening.projects.access import for_members, page


@acknowledged
@for_members
def desk(request: HttpRequest, member: Member, outcome_id: int, key: str) -> HttpResponse:
    outcome = shown_outcome(member, outcome_id)
    found = results(outcome, trials(member.project))
    at = next((at for at, each in enumerate(found) if key in each.trial.keys), None)
    if at is None:
        if request.method == "POST":
            messages.error(request, "Your numbers were not saved, as that study is no longer included.")
            return redirect("outcome", member.project_id, outcome.pk)
        raise Http404
    result = found[at]
    following = next((each for each in found[at + 1 :] + found[:at] if each.needs(member)), None)
    offers = result.offers(member)
    cited = [each.document for _, figures in offers for each in figures.values() if each.places]
    shown = paper(result.trial, [request.GET.get("document", ""), *cited], numbered=True)
    form = EntryForm(request.POST or None, result, member, shown["source"].digest if shown else "")
    if form.is_valid() and (made := form.save(member)):
        messages.success(request, f"Saved for {result.trial}: {summary(made.figures) or 'no usable result'}.")
        if following:
            return redirect("result", member.project_id, outcome.pk, following.trial.key)
        return redirect("outcome", member.project_id, outcome.pk)
    return page(
        request,
        member,
        "extraction/desk.html",
        outcome=outcome,
        result=result,
        trial=result.trial,
        form=form,
        arms=list(form.arms()),
        others=_others(offers, result.state == "conflict"),
        rules=result.double and result.may_rule(member),
        history=_history(result, member),
        following=following,
        **shown,
    )


def _others(offers: list[tuple[str, dict[str, Figure]]], with_first: bool) -> list[dict[str, Any]]:
    """The offers that differ from what the form starts with, and from each other."""
    known = set() if with_first or not offers else {summary(offers[0][1])}
    others = []
    for label, figures in offers:
        if (text := summary(figures)) not in known and (figures or label.startswith("Entered")):
            known.add(text)
            estimate = any(each.estimated for each in figures.values())
            others.append(
                {"label": label, "summary": text, "estimate": estimate, "json": json.dumps(for_script(figures))}
            )
    return others


def _history(result: Result, member: Member) -> list[tuple[Any, str, str, str]]:
    """When, who, which numbers and the note, newest first."""
    lines = [(each.created_at, str(each.author), summary(each.figures), each.note) for each in result.seen_by(member)]
    documents = [each.digest for each in result.trial.sources]
    for each in result.outcome.proposals.filter(document__in=documents).defer("raw"):
        if each.answered_at:
            lines.append((each.answered_at, str(each), summary(each.figures), each.status.capitalize()))
    return sorted(lines, reverse=True)
