"""Starting extraction, and which documents a lead may agree to send to an LLM for it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from extraction.models import Outcome, Proposal
from extraction.results.standing import results
from extraction.studies.listing import trials
from screening.ai.consent import Offer, working_endpoints
from screening.ai.identity import agent
from screening.jobs.requests import request_job, unfinished
from screening.models import Job, Member, Project

# For the estimate of a cost: a long document is cut to three parts, each sent with the instructions.
PART_CHARACTERS, MOST_PARTS, CHARACTERS_PER_TOKEN = 16_000, 3, 3.2
INSTRUCTION_TOKENS, ANSWER_TOKENS = 500, 300


@dataclass(frozen=True)
class Plan(Offer):
    outcome: Outcome

    kind, noun = Job.Kind.PROPOSE, "document"

    @property
    def question(self) -> str:
        return self.outcome.digest

    def expected_tokens(self, lengths: Collection[int]) -> tuple[int, int]:
        sent = [min(each, MOST_PARTS * PART_CHARACTERS) for each in lengths]
        requests = sum(-(-each // PART_CHARACTERS) for each in sent)
        return round(sum(sent) / CHARACTERS_PER_TOKEN) + requests * INSTRUCTION_TOKENS, requests * ANSWER_TOKENS

    def queue(self, member: Member) -> str:
        from llm.extracting import VERSION  # It brings the openai package, which takes a second to import.

        outcome = self.outcome
        agreed = {"agent": agent(self.endpoint), "prompt_version": VERSION, "started_by": member.user}
        Proposal.objects.bulk_create(
            Proposal(outcome=outcome, document=each, digest=outcome.digest, **agreed) for each in self.lengths
        )
        Outcome.objects.filter(pk=outcome.pk).update(guessed=False)  # The lead agreed to this question.
        read(outcome)
        return f"with prompt {VERSION}, to extract {outcome}"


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
    for endpoint in working_endpoints():
        done = {document for document, by in asked if by == agent(endpoint)}
        found.append(Plan(endpoint, {each: length for each, length in lengths.items() if each not in done}, outcome))
    return found
