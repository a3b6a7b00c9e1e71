from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from llm import prompt
from screening.ai import runs
from screening.ai.forms import CapForm, PlanForm, first_plan
from screening.ai.identity import agent, current_run, staleness
from screening.ai.plans import CAP_REACHED
from screening.jobs.requests import unfinished
from screening.models import Deliberation, Endpoint, Job, Member, Project, Record, Run, StoredFit
from screening.projects.access import for_leads, for_members, page
from screening.scoring.fits import latest_fit
from screening.validation import cleaned

State = Run.State
# What a lead can do with a run in each state.
STEPS: dict[str, list[str]] = {
    State.RUNNING: ["pause", "cancel"],
    State.PAUSED: ["resume", "cancel"],
    State.CANCELLED: [],
    State.DONE: ["retry"],
}


@for_members
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    return page(
        request,
        member,
        "ai/overview.html",
        **run_context(member),
        embed_job=unfinished(project).filter(kind=Job.Kind.EMBED).first(),
        embedded=StoredFit.objects.filter(project=project, embedded=True).exists(),
        prompt=prompt.messages(prompt.Criteria(*project.criteria.texts), "(the title)", "(the abstract)"),
    )


def run_context(member: Member, **choices: object) -> dict[str, Any]:
    """The current run, and the form for the next."""
    project = member.project
    jobs = list(unfinished(project).filter(kind=Job.Kind.LLM))
    run = current_run(project)
    busy = any(job.active for job in jobs)
    context: dict[str, Any] = {"run": run, "llm_jobs": jobs, "busy": busy, "fit": latest_fit(project)}
    context |= _figures(project, run) if run else {}
    going = run and (run.state == State.RUNNING or (run.state == State.PAUSED and not context["overtaken"]))
    if member.is_lead and not going:
        has_records = Record.objects.of(project).exists()
        context |= {"may_start": True, "has_records": has_records, "form": first_plan(project, **choices)}
    return context


def _figures(project: Project, run: Run) -> dict[str, Any]:
    deliberations = Deliberation.objects.filter(answer__run=run)
    failures = [
        row
        for replies in (run.answers.all(), deliberations)
        for row in replies.exclude(cause="").values_list("cause").annotate(Count("pk")).order_by("-pk__count")
    ]
    endpoints = Endpoint.objects.filter(pk__in=[agent["endpoint"] for agent in run.agents.values()])
    capped, stale, agents = run.cause == CAP_REACHED, staleness(project, run), [*map(agent, endpoints)]
    later = Record.objects.of(project).exclude(upload__in=run.uploads)
    return {
        "stale": stale,
        # It could not be resumed, as it is no longer what the lead agreed to.
        "overtaken": bool(stale) or any(each not in agents for each in run.agents.values()),
        "unsent": later.count() if run.state == State.DONE and not (run.pilot_only or stale) else 0,
        "totals": run.answers.aggregate(scored=Count("probability"), cached=Count("pk", filter=Q(cached=True))),
        "deliberated": deliberations.filter(cause="").count(),
        "failed": sum(count for _, count in failures),
        "failures": failures[:10],
        "priced": all(endpoint.priced for endpoint in endpoints),
        # What is left of a cap that was reached buys nothing, so as much again is offered.
        "cap_offered": None if run.cap is None else round(run.cap if capped else max(run.cap - run.cost, 0), 4),
        "capped": capped,
    }


@for_leads
def plan(request: HttpRequest, member: Member) -> HttpResponse:
    return page(request, member, "ai/plan.html", form=PlanForm(request.GET, member.project))


@require_POST
@for_leads
def start(request: HttpRequest, member: Member) -> HttpResponse:
    form = PlanForm(request.POST, member.project)
    if form.is_valid() and (agreed := form.plan).seal == request.POST.get("seal"):
        runs.start(member, agreed)
    else:
        messages.error(request, "The run would no longer be what the page showed. Nothing was sent; check it again.")
    return redirect("pilot" if form["pilot"].value() else "ai", member.project_id)


@require_POST
@for_leads
def steer(request: HttpRequest, member: Member) -> HttpResponse:
    run, step = current_run(member.project), request.POST.get("step")
    if run is None:
        raise BadRequest("There is no run.")
    if step not in STEPS[run.state]:
        messages.info(request, f"The run is {run.state} by now.")
    elif step == "resume":
        runs.resume(member, run, **cleaned(CapForm(request.POST)))
    else:
        {"pause": runs.pause, "cancel": runs.cancel, "retry": runs.retry}[step](member, run)
    return redirect("pilot" if run.pilot_only else "ai", member.project_id)
