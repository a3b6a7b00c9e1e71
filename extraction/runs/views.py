from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from extraction.outcomes.views import shown_outcome
from extraction.runs import plans
from screening.ai import consent
from screening.models import Member
from screening.projects.access import for_leads, for_members, page


@require_POST
@for_members
def read(request: HttpRequest, member: Member, outcome_id: int) -> HttpResponse:
    plans.read(shown_outcome(member, outcome_id))
    return redirect("analysis" if "plot" in request.POST else "outcome", member.project_id, outcome_id)


@for_leads
def ask(request: HttpRequest, member: Member, outcome_id: int) -> HttpResponse:
    from llm import extracting  # It brings the openai package, which takes a second to import.

    project, outcome = member.project, shown_outcome(member, outcome_id)
    if request.method == "POST":
        if "stop" in request.POST:
            consent.withdraw(member, plans.Plan, plans.waiting(project))
        elif consent.agree(request, member, lambda: plans.plans(outcome)):
            return redirect("analysis", project.pk, outcome.pk)
        return redirect("propose", project.pk, outcome.pk)
    working = plans.progress(project)
    return page(
        request,
        member,
        "extraction/ask.html",
        outcome=outcome,
        plans=plans.plans(outcome),
        waiting=plans.waiting(project).count(),
        prompt=[extracting.INSTRUCTIONS, extracting.REQUEST],
        **working,
        **consent.so_far(outcome.proposals.filter(agent__isnull=False)),
    )
