"""Starting and pausing LLM runs. Nothing is sent anywhere until `start` is called."""

import hashlib
import json
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, F, Sum
from django.db.models.functions import Length
from django.utils import timezone

from llm import prompt
from screening.jobs.requests import request_job, request_refit
from screening.models import Answer, Criteria, Endpoint, Job, Member, Project, Record, Run, Upload
from screening.projects.changes import log


@dataclass(frozen=True)
class Offer:
    """What a run on this endpoint would send."""

    endpoint: Endpoint
    records: int
    tokens: int

    @property
    def tokens_each(self) -> int:
        return self.tokens // max(self.records, 1)


def current_run(project: Project) -> Run | None:
    """The run whose scores the model uses."""
    return project.runs.select_related("criteria", "endpoint").order_by("started_at").last()


def scorer(endpoint: Endpoint, criteria: Criteria) -> str:
    identity = [endpoint.base_url, endpoint.model, prompt.VERSION, [" ".join(text.split()) for text in criteria.texts]]
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()


def staleness(project: Project, run: Run | None) -> str:
    """What has changed since the run's scores were given; blank if nothing has."""
    if run is None:
        return ""
    if run.prompt_version != prompt.VERSION:
        return "the prompt has changed"
    if run.endpoint and (run.endpoint.base_url, run.endpoint.model) != (run.base_url, run.model):
        return "the endpoint's model has changed"
    same = scorer(Endpoint(base_url=run.base_url, model=run.model), project.criteria) == run.scorer
    return "" if same else "the criteria have changed"


def offer(project: Project, endpoint: Endpoint) -> Offer:
    criteria = project.criteria
    answered = Answer.objects.filter(run__project=project, run__scorer=scorer(endpoint, criteria))
    size = (
        Record.objects.of(project)
        .exclude(pk__in=answered.values("record"))
        .aggregate(records=Count("pk"), characters=Sum(Length("title") + Length("abstract"), default=0))
    )
    return Offer(endpoint, size["records"], prompt.expected_tokens(prompt.Criteria(*criteria.texts), **size))


@transaction.atomic
def start(member: Member, endpoint: Endpoint, count: int) -> Run:
    """Send up to `count` more records. A run with the same scorer is carried on, so nothing is paid for twice."""
    project, criteria = member.project, member.project.criteria
    count = min(count, offer(project, endpoint).records)
    pause(project)
    run, _ = project.runs.update_or_create(
        scorer=scorer(endpoint, criteria),
        defaults={
            "endpoint": endpoint,
            "base_url": endpoint.base_url,
            "model": endpoint.model,
            "prompt_version": prompt.VERSION,
            "criteria": criteria,
            "goal": count,
            "uploads": list(project.uploads.filter(state=Upload.State.IMPORTED).values_list("pk", flat=True)),
            "state": Run.State.RUNNING,
            "cause": "",
            "started_by": member.user,
            "started_at": timezone.now(),
        },
    )
    project.runs.filter(pk=run.pk).update(goal=F("goal") + run.answers.count())
    log(member, f"Started sending {count:,} records to {endpoint.model} at {endpoint.base_url}.")
    request_job(project, Job.Kind.LLM, run.pk)
    request_refit(project)
    return run


def pause(project: Project) -> None:
    project.runs.filter(state=Run.State.RUNNING).update(state=Run.State.PAUSED)
