"""Agreeing to send full texts to an LLM. Nothing is sent until `start` is called."""

from dataclasses import dataclass
from functools import cached_property

from django.db import transaction
from django.db.models import QuerySet

from llm import full_text_prompt, prompt
from screening.ai.identity import agent, digest
from screening.jobs.requests import request_job
from screening.models import Assessment, Criteria, Endpoint, Job, Member, Project, Record, Stage, Status
from screening.models.records import DISPUTED
from screening.projects.changes import log
from screening.templatetags.figures import counted
from screening.texts.files import current_texts


@dataclass(frozen=True)
class Plan:
    endpoint: Endpoint
    criteria: Criteria
    lengths: dict[int, int]  # By full text.

    @cached_property
    def tokens(self) -> tuple[int, int]:
        return full_text_prompt.expected_tokens(prompt.Criteria(*self.criteria.texts), list(self.lengths.values()))

    @property
    def cost(self) -> float:
        return self.endpoint.cost(*self.tokens)

    @property
    def seal(self) -> str:
        """Changes with anything that the lead was shown."""
        return digest(agent(self.endpoint), self.criteria.pk, sorted(self.lengths), self.cost)


def assessments(project: Project) -> QuerySet[Assessment]:
    """Those under the present criteria."""
    return Assessment.objects.filter(criteria=project.criteria)


def plans(project: Project) -> list[Plan]:
    """For each working endpoint: the texts of unsettled records that have no answer, and await none."""
    unsettled = Record.objects.standing_at(project, Stage.TEXT, [Status.UNREAD, Status.PENDING, *DISPUTED])
    records, criteria = set(unsettled.values_list("pk", flat=True)), project.criteria
    wanted = {text for record, text in current_texts(project).items() if record in records}
    wanted -= set(assessments(project).filter(cause="").values_list("text", flat=True))
    lengths = {pk: length for pk, length in project.texts.values_list("pk", "characters") if length and pk in wanted}
    return [Plan(each, criteria, lengths) for each in Endpoint.objects.filter(dialect__isnull=False).order_by("pk")]


@transaction.atomic
def start(member: Member, plan: Plan) -> None:
    """A failure is asked about again, and keeps the count of what it cost."""
    agreed = {"agent": agent(plan.endpoint), "prompt_version": full_text_prompt.VERSION, "started_by": member.user}
    Assessment.objects.bulk_create(
        [Assessment(text_id=text, criteria=plan.criteria, **agreed) for text in plan.lengths],
        update_conflicts=True,
        unique_fields=["text", "criteria"],
        update_fields=[*agreed, "answered_at", "cause"],
    )
    request_job(member.project, Job.Kind.ASSESS)
    where = f"{plan.endpoint.model} at {plan.endpoint.base_url}, with prompt {full_text_prompt.VERSION}"
    log(member, f"Started sending {counted(len(plan.lengths), 'full text')} to {where}.")


@transaction.atomic
def stop(member: Member) -> None:
    count, _ = Assessment.objects.filter(text__project=member.project, answered_at=None).delete()
    member.project.jobs.filter(kind=Job.Kind.ASSESS).update(error="")
    log(member, f"Stopped sending full texts, with {count:,} unanswered.")
