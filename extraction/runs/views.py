from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from extraction.outcomes.views import shown_outcome
from extraction.runs import plans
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
        with transaction.atomic():  # So that a double click sends nothing twice.
            Member.objects.select_for_update().get(pk=member.pk)
            offered = {plan.seal: plan for plan in plans.plans(outcome) if plan.lengths}
            if "stop" in request.POST:
                plans.stop(member)
            elif agreed := offered.get(request.POST.get("seal", "")):
                plans.start(member, agreed)
                return redirect("analysis", project.pk, outcome.pk)
            else:
                messages.error(request, "That would no longer be what the page showed. Check it again.")
        return redirect("propose", project.pk, outcome.pk)
    working = plans.progress(project)
    answered = outcome.proposals.filter(agent__isnull=False).exclude(answered_at=None)
    return page(
        request,
        member,
        "extraction/ask.html",
        outcome=outcome,
        plans=plans.plans(outcome),
        waiting=plans.waiting(project).count(),
        totals=answered.aggregate(
            count=Count("pk"), tokens=Sum("input_tokens") + Sum("output_tokens"), spent=Sum("cost")
        ),
        failures=answered.exclude(cause="").values_list("cause").annotate(Count("pk")).order_by("-pk__count")[:10],
        prompt=[extracting.INSTRUCTIONS, extracting.REQUEST],
        **working,
    )
