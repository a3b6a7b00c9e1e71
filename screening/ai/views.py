from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from llm import prompt
from screening.ai import runs
from screening.ai.forms import StartForm
from screening.jobs.requests import unfinished
from screening.models import Endpoint, Job, Member, Run, StoredFit
from screening.projects.access import for_leads, for_members, page
from screening.projects.changes import log
from screening.scoring.fits import latest_fit

TESTED = Endpoint.objects.filter(dialect__isnull=False).order_by("pk")


@for_members
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    jobs = {job.kind: job for job in unfinished(project)}
    run = runs.current_run(project)
    running = run is not None and run.state == Run.State.RUNNING
    context: dict[str, object] = {
        "run": run,
        "running": running,
        "stale": runs.staleness(project, run),
        "llm_job": jobs.get(Job.Kind.LLM),
        "embed_job": jobs.get(Job.Kind.EMBED),
        "embedded": StoredFit.objects.filter(project=project, embedded=True).exists(),
        "fit": latest_fit(project),
        "offers": [runs.offer(project, endpoint) for endpoint in TESTED.all() if member.is_lead and not running],
        "prompt": prompt.messages(prompt.Criteria(*project.criteria.texts), "(the title)", "(the abstract)"),
    }
    if run:
        context["causes"] = run.answers.filter(probability=None).values_list("cause").annotate(Count("pk"))[:10]
        context["totals"] = run.answers.aggregate(
            scored=Count("probability"),
            unscorable=Count("pk", filter=Q(probability=None)),
            tokens_in=Sum("input_tokens", default=0),
            tokens_out=Sum("output_tokens", default=0),
        )
    return page(request, member, "ai/overview.html", **context)


@require_POST
@for_leads
def start(request: HttpRequest, member: Member) -> HttpResponse:
    form = StartForm(request.POST)
    if not form.is_valid():
        messages.error(request, "Say how many records to send: a whole number, at least 1.")
        return redirect("ai", member.project_id)
    agreed = form.cleaned_data
    if endpoint := TESTED.filter(pk=agreed["endpoint"], base_url=agreed["base_url"], model=agreed["model"]).first():
        runs.start(member, endpoint, agreed["count"])
    else:
        messages.error(request, "That endpoint has changed since this page loaded. Nothing was sent.")
    return redirect("ai", member.project_id)


@require_POST
@for_leads
@transaction.atomic
def pause(request: HttpRequest, member: Member) -> HttpResponse:
    runs.pause(member.project)
    log(member, "Paused the LLM run.")
    return redirect("ai", member.project_id)
