"""Starting extraction. Nothing is sent to an LLM until `start` is called."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from extraction.models import Outcome, Proposal
from extraction.results.standing import results
from extraction.studies.listing import trials
from screening.ai.identity import agent, digest
from screening.jobs.requests import request_job, unfinished
from screening.models import Endpoint, Job, Member, Project
from screening.projects.changes import log
from screening.templatetags.figures import counted

# For the estimate of a cost: a long document is cut to three parts, each sent with the instructions.
PART_CHARACTERS, MOST_PARTS, CHARACTERS_PER_TOKEN = 16_000, 3, 3.2
INSTRUCTION_TOKENS, ANSWER_TOKENS = 500, 300


@dataclass(frozen=True)
class Plan:
    endpoint: Endpoint
    outcome: Outcome
    lengths: dict[str, int]  # By document.

    @property
    def tokens(self) -> tuple[int, int]:
        lengths = [min(each, MOST_PARTS * PART_CHARACTERS) for each in self.lengths.values()]
        requests = sum(-(-each // PART_CHARACTERS) for each in lengths)
        return round(sum(lengths) / CHARACTERS_PER_TOKEN) + requests * INSTRUCTION_TOKENS, requests * ANSWER_TOKENS

    @property
    def cost(self) -> float:
        return self.endpoint.cost(*self.tokens)

    @property
    def seal(self) -> str:
        """Changes with anything that the lead was shown."""
        return digest(agent(self.endpoint), self.outcome.digest, sorted(self.lengths), self.cost)


def progress(project: Project) -> dict[str, Any]:
    """For a page that follows the jobs. Take it before the results, or the page could stop a moment too soon."""
    jobs = list(unfinished(project).filter(kind__in=[Job.Kind.EXTRACT, Job.Kind.PROPOSE]))
    return {"jobs": jobs, "busy": any(job.active for job in jobs)}


def waiting(project: Project) -> QuerySet[Proposal]:
    return Proposal.objects.filter(outcome__project=project, answered_at=None).order_by("pk")


@transaction.atomic
def read(outcome: Outcome) -> None:
    """By the table reader alone, which sends nothing anywhere."""
    Outcome.objects.filter(pk=outcome.pk).update(asked_at=timezone.now())
    request_job(outcome.project, Job.Kind.EXTRACT)


def plans(outcome: Outcome) -> list[Plan]:
    """For each working endpoint: the documents of unsettled results that it has not answered on, nor is about to."""
    unsettled = [each.trial for each in results(outcome, trials(outcome.project)) if not each.settled]
    lengths = {each.digest: each.characters for trial in unsettled for each in trial.to_read if each.characters}
    asked = list(outcome.proposals.filter(digest=outcome.digest, cause="").values_list("document", "agent"))
    found = []
    for endpoint in Endpoint.objects.filter(dialect__isnull=False).order_by("pk"):
        done = {document for document, by in asked if by == agent(endpoint)}
        found.append(Plan(endpoint, outcome, {each: length for each, length in lengths.items() if each not in done}))
    return found


@transaction.atomic
def start(member: Member, plan: Plan) -> None:
    from llm.extracting import VERSION  # It brings the openai package, which takes a second to import.

    outcome, endpoint = plan.outcome, plan.endpoint
    agreed = {"agent": agent(endpoint), "prompt_version": VERSION, "started_by": member.user, "digest": outcome.digest}
    Proposal.objects.bulk_create(Proposal(outcome=outcome, document=each, **agreed) for each in plan.lengths)
    request_job(member.project, Job.Kind.PROPOSE)
    Outcome.objects.filter(pk=outcome.pk).update(guessed=False)  # The lead agreed to this question.
    read(outcome)
    where = f"{endpoint.model} at {endpoint.base_url}, with prompt {VERSION}"
    log(member, f"Started sending {counted(len(plan.lengths), 'document')} to {where}, to extract {outcome}.")


@transaction.atomic
def stop(member: Member) -> None:
    count, _ = waiting(member.project).delete()
    member.project.jobs.filter(kind=Job.Kind.PROPOSE).update(error="")
    log(member, f"Stopped sending documents for extraction, with {count:,} unanswered.")
