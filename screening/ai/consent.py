"""A lead's agreeing to send whole documents to an LLM, at the full-text stage or for extraction."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpRequest

from screening.ai.identity import agent, digest
from screening.jobs.requests import request_job
from screening.models import Endpoint, Member
from screening.projects.changes import log
from screening.templatetags.figures import counted, money

CHANGED = "That would no longer be what the page showed. Nothing was sent; check it again."
MOST_FAILURES = 10


@dataclass(frozen=True)
class Offer(ABC):
    """What would go to one endpoint. Nothing does until `accept` is called."""

    endpoint: Endpoint
    lengths: Mapping[Any, int]  # In characters, by document.

    kind: ClassVar[str]  # Of the job that sends them.
    noun: ClassVar[str]

    @property
    @abstractmethod
    def question(self) -> object:
        """What tells the question that is asked of them from any other."""

    @abstractmethod
    def expected_tokens(self, lengths: Collection[int]) -> tuple[int, int]:
        """In and out."""

    @abstractmethod
    def queue(self, member: Member) -> str:
        """Makes a row for each document to wait in, and says with which prompt they go."""

    @cached_property
    def tokens(self) -> tuple[int, int]:
        return self.expected_tokens(self.lengths.values())

    @property
    def cost(self) -> float:
        return self.endpoint.cost(*self.tokens)

    @property
    def seal(self) -> str:
        """Changes with anything that the lead was shown."""
        return digest(agent(self.endpoint), self.question, sorted(self.lengths), self.cost)

    def accept(self, member: Member, cap: float | None) -> None:
        """The cap is on all that the job has yet to send."""
        how = self.queue(member) + (f", spending at most {money(cap)}" if cap is not None else "")
        request_job(member.project, self.kind)
        member.project.jobs.filter(kind=self.kind).update(allowance=cap)
        where = f"{self.endpoint.model} at {self.endpoint.base_url}"
        log(member, f"Started sending {counted(len(self.lengths), self.noun)} to {where}, {how}.")


def working_endpoints() -> QuerySet[Endpoint]:
    return Endpoint.objects.filter(dialect__isnull=False).order_by("pk")


@transaction.atomic
def agree(request: HttpRequest, member: Member, offers: Callable[[], Sequence[Offer]]) -> bool:
    """Accepts the offer that the lead was shown, or leaves a message that says why not."""
    Member.objects.select_for_update().get(pk=member.pk)  # So that a double click sends nothing twice.
    offer = next((each for each in offers() if each.lengths and each.seal == request.POST.get("seal")), None)
    try:
        cap = forms.FloatField(min_value=0, required=False).clean(request.POST.get("cap"))
    except forms.ValidationError:
        messages.error(request, "The cap must be an amount, or blank for none. Nothing was sent.")
        return False
    if offer is None or (cap is not None and not offer.endpoint.priced):
        messages.error(request, CHANGED)
        return False
    offer.accept(member, cap)
    return True


@transaction.atomic
def withdraw(member: Member, offered: type[Offer], waiting: QuerySet[Any]) -> None:
    count, _ = waiting.delete()
    member.project.jobs.filter(kind=offered.kind).update(error="")
    log(member, f"Stopped sending, with {counted(count, offered.noun)} unanswered.")


def so_far(rows: QuerySet[Any]) -> dict[str, Any]:
    """What templates/ai/consent.html shows of the documents that were agreed to."""
    totals = rows.aggregate(
        answered=Count("answered_at", filter=Q(cause="")),
        tokens=Sum("input_tokens", default=0) + Sum("output_tokens", default=0),
        spent=Sum("cost", default=0),
    )
    failures = rows.exclude(cause="").values_list("cause").annotate(Count("pk")).order_by("-pk__count")
    return {"totals": totals, "failures": failures[:MOST_FAILURES]}
