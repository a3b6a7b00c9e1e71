"""Which full texts a lead may agree to send to an LLM."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import QuerySet

from llm import full_text_prompt, prompt
from screening.ai.consent import Offer, working_endpoints
from screening.ai.identity import agent
from screening.models import Assessment, Criteria, Job, Member, Project, Record, Stage, Status
from screening.models.records import DISPUTED
from screening.texts.files import current_texts


@dataclass(frozen=True)
class Plan(Offer):
    criteria: Criteria

    kind, noun = Job.Kind.ASSESS, "full text"

    @property
    def question(self) -> int:
        return self.criteria.pk

    def expected_tokens(self, lengths: Collection[int]) -> tuple[int, int]:
        return full_text_prompt.expected_tokens(prompt.Criteria(*self.criteria.texts), list(lengths))

    def queue(self, member: Member) -> str:
        """A failure is asked about again, and keeps the count of what it cost."""
        agreed = {"agent": agent(self.endpoint), "prompt_version": full_text_prompt.VERSION, "started_by": member.user}
        Assessment.objects.bulk_create(
            [Assessment(text_id=text, criteria=self.criteria, **agreed) for text in self.lengths],
            update_conflicts=True,
            unique_fields=["text", "criteria"],
            update_fields=[*agreed, "answered_at", "cause"],
        )
        return f"with prompt {full_text_prompt.VERSION}"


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
    return [Plan(each, lengths, criteria) for each in working_endpoints()]


def waiting(project: Project) -> QuerySet[Assessment]:
    return Assessment.objects.filter(text__project=project, answered_at=None).order_by("pk")
