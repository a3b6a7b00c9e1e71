"""Storing replies with what they cost, and finding the ones that need not be asked for."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from django.db import transaction
from django.db.models import F, QuerySet

from screening.models import Answer, Deliberation, Run
from screening.models.ai import Reply

Kind = TypeVar("Kind", Answer, Deliberation)


@transaction.atomic
def store(run: Run, replies: Sequence[Reply]) -> None:
    """A reply replaces an earlier failure; one that is stored already is neither stored nor charged again."""
    answers = {each.record_id: each for each in replies if isinstance(each, Answer)}
    deliberations = {each.answer_id: each for each in replies if isinstance(each, Deliberation)}
    new: list[Reply] = []
    if answers:
        new += _insert(Answer, run.answers.filter(record__in=answers), "record", answers)
    if deliberations:
        new += _insert(Deliberation, Deliberation.objects.filter(answer__in=deliberations), "answer", deliberations)
    if paid := [each for each in new if not each.cached]:
        names = ("input_tokens", "output_tokens", "cost")
        Run.objects.filter(pk=run.pk).update(**{name: F(name) + sum(getattr(p, name) for p in paid) for name in names})


def _insert(kind: type[Kind], stored: QuerySet[Kind], key: str, replies: dict[int, Kind]) -> list[Kind]:
    again = dict(stored.values_list(key, "again"))
    if any(again.values()):
        stored.filter(again=True).delete()
    return kind.objects.bulk_create(reply for at, reply in replies.items() if again.get(at, True))


def known(kind: type[Kind], digests: Collection[str]) -> dict[str, Kind]:
    """Usable replies to identical requests, from any run."""
    return {reply.digest: reply for reply in kind.objects.filter(digest__in=digests, cause="")}


def copy_of(reply: Kind, **changes: object) -> Kind:
    values = {field.attname: getattr(reply, field.attname) for field in reply._meta.fields if not field.primary_key}
    return type(reply)(**values | changes | {"cached": True})
