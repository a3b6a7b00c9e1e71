from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from extraction.meta import choices, wording
from extraction.meta.egger import FEWEST_TO_TEST
from extraction.models import Item, Outcome
from extraction.outcomes.protocol import items
from extraction.outcomes.views import by_comparison, shown_outcome
from extraction.runs.plans import progress
from extraction.studies import details
from extraction.studies.listing import trials
from extraction.synthesis.analysing import Synthesis
from extraction.synthesis.tables import described, omissions, studies_table
from screening.models import Job, Member
from screening.projects.access import for_leads, for_members, page
from screening.projects.changes import log
from screening.reports.lettering import MOST_ROWS


class ChoiceForm(forms.Form):
    measure = forms.ChoiceField()
    method = forms.ChoiceField()
    subgroups = forms.ModelChoiceField(Item.objects.none(), required=False, empty_label="None", label="Subgroups by")

    def __init__(self, data: QueryDict | None, saved: Synthesis) -> None:
        super().__init__(data, initial={name: getattr(saved, name) for name in self.base_fields})
        measures, fields = choices.MEASURES_FOR[saved.outcome.type], dict[str, Any](self.fields)
        methods = {method for measure in measures for method in choices.METHODS_FOR[measure]}
        fields["measure"].choices = [(each, choices.MEASURES[each]) for each in measures]
        fields["method"].choices = [each for each in choices.METHODS.items() if each[0] in methods]
        fields["subgroups"].queryset = saved.outcome.project.items.filter(hidden=False)

    def clean(self) -> None:
        measure, method = self.cleaned_data.get("measure"), self.cleaned_data.get("method")
        if measure and method and method not in choices.METHODS_FOR[measure]:
            raise forms.ValidationError(f"{choices.METHODS[method]} does not suit this measure. Choose another.")


def chosen(data: QueryDict, member: Member, outcome_id: int) -> tuple[Synthesis, ChoiceForm]:
    """The analysis that is asked for, or else the saved one."""
    saved = Synthesis.of(shown_outcome(member, outcome_id), trials(member.project))
    form = ChoiceForm(data if "measure" in data else None, saved)
    return replace(saved, **form.cleaned_data) if form.is_valid() else saved, form


@for_members
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    studies, domains = trials(project), details.domains(project)
    columns = details.answered(studies, items(project, Item.Kind.CHARACTERISTIC))
    syntheses = [Synthesis.of(each, studies) for each in by_comparison(member)]
    return page(
        request,
        member,
        "extraction/synthesis.html",
        rows=[
            {"outcome": each.outcome, "synthesis": each, "says": wording.headline(each.analysis)} for each in syntheses
        ],
        studies=studies,
        judged=bool(details.judgements(studies, domains)),
        drawable=len(studies) <= MOST_ROWS,
        domains=domains,
        judgements=details.table(studies, domains),
        columns=columns,
        characteristics=details.table(studies, columns) if columns else [],
    )


@for_members
def analysis(request: HttpRequest, member: Member, outcome_id: int) -> HttpResponse:
    working = progress(member.project)
    synthesis, form = chosen(request.GET, member, outcome_id)
    found, subgroups = synthesis.analysis, synthesis.subgroups
    query = {"measure": synthesis.measure, "method": synthesis.method, "subgroups": subgroups.pk if subgroups else ""}
    return page(
        request,
        member,
        "extraction/analysis.html",
        outcome=synthesis.outcome,
        analysis=found,
        form=form,
        choice=query,
        query=urlencode(query),
        kept=synthesis == Synthesis.of(synthesis.outcome, synthesis.trials),
        method=choices.METHODS[synthesis.method],
        headline=wording.headline(found),
        statistics=described(found),
        asymmetry=wording.asymmetry(found),
        funnel_tells=found.study_count >= FEWEST_TO_TEST,
        table=studies_table(synthesis),
        omissions=omissions(found),
        drawable=0 < len(found.rows) <= MOST_ROWS,
        total=len(synthesis.results),
        sending=any(job.kind == Job.Kind.PROPOSE for job in working["jobs"]),
        open=sum(not each.settled for each in synthesis.results),
        unread=any(each.unread and not each.settled for each in synthesis.results),
        **working,
    )


@require_POST
@for_leads
def keep(request: HttpRequest, member: Member, outcome_id: int) -> HttpResponse:
    synthesis, form = chosen(request.POST, member, outcome_id)
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    how = f"{choices.MEASURES[synthesis.measure]}, {choices.METHODS[synthesis.method]}"
    with transaction.atomic():
        Outcome.objects.filter(pk=outcome_id).update(**form.cleaned_data)
        log(
            member,
            f"Set the analysis of {synthesis.outcome} to: {how}, subgroups by {synthesis.subgroups or 'nothing'}.",
        )
    messages.success(request, "The report now gives this analysis.")
    return redirect("analysis", member.project_id, outcome_id)
