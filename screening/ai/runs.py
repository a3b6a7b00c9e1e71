"""Starting and steering LLM runs. Nothing is sent anywhere until `start` is called."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from llm import prompt
from screening.ai.identity import SCREENER
from screening.ai.plans import Plan
from screening.jobs.requests import request_job
from screening.models import Deliberation, Job, Member, Run, Upload
from screening.projects.changes import change_rules, log
from screening.templatetags.figures import counted


@transaction.atomic
def start(member: Member, plan: Plan) -> Run:
    """A run with the same scorer is carried on, so nothing is paid for twice."""
    project, screener = member.project, plan.agents[SCREENER]
    for other in project.runs.exclude(scorer=plan.scorer).filter(state__in=[Run.State.RUNNING, Run.State.PAUSED]):
        _set_state(other, Run.State.CANCELLED)
    run, _ = project.runs.update_or_create(
        scorer=plan.scorer,
        defaults={
            **{name: screener[name] for name in ("base_url", "model", "method")},
            "prompt_version": prompt.VERSION,
            "criteria": project.criteria,
            "agents": plan.agents,
            "mode": plan.mode,
            "pilot_only": plan.pilot,
            "goal": plan.records,
            "uploads": list(project.uploads.filter(state=Upload.State.IMPORTED).values_list("pk", flat=True)),
            "batched": plan.batched,
            "started_by": member.user,
            "started_at": timezone.now(),
        },
    )
    project.runs.filter(pk=run.pk).update(goal=F("goal") + run.answers.count())
    _set_cap(run, plan.cap)
    _set_state(run, Run.State.RUNNING)
    places = ", ".join(f"{model} at {base_url}" for base_url, model in plan.places)
    text = f"Started {'a pilot' if plan.pilot else 'a run'}: {counted(plan.records, 'record')} to {places}."
    change_rules(member, text, pilot_share=plan.pilot_share)
    return run


@transaction.atomic
def pause(member: Member, run: Run) -> None:
    _set_state(run, Run.State.PAUSED)
    log(member, "Paused the LLM run.")


@transaction.atomic
def cancel(member: Member, run: Run) -> None:
    _set_state(run, Run.State.CANCELLED)
    log(member, "Cancelled the LLM run. Its answers so far are kept.")


@transaction.atomic
def resume(member: Member, run: Run, cap: float | None) -> None:
    _set_cap(run, cap)
    _set_state(run, Run.State.RUNNING)
    log(member, "Resumed the LLM run.")


@transaction.atomic
def retry(member: Member, run: Run) -> None:
    """Mark the failures to be asked again. Each stands, and keeps its record with a person, until its answer comes."""
    count = run.answers.exclude(cause="").update(again=True)
    count += Deliberation.objects.filter(answer__run=run).exclude(cause="").update(again=True)
    _set_state(run, Run.State.RUNNING)
    log(member, f"Asked the LLM again about {counted(count, 'record')}.")


def _set_cap(run: Run, cap: float | None) -> None:
    """The lead names what may be spent from now on."""
    Run.objects.filter(pk=run.pk).update(cap=None if cap is None else F("cost") + cap)


def _set_state(run: Run, state: str) -> None:
    Run.objects.filter(pk=run.pk).update(state=state, cause="")
    request_job(run.project, Job.Kind.LLM, run.pk)  # Even a cancelled run may have a batch to collect.
