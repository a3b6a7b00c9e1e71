"""Storing replies with what they cost, and finding the ones that need not be asked for."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from django.db import IntegrityError, connection, transaction
from django.db.models import F, QuerySet

from screening.models import Answer, Deliberation, Run
from screening.models.ai import Reply

Kind = TypeVar("Kind", Answer, Deliberation)


@contextmanager
def without_waiting_for_disk() -> Iterator[None]:
    """SQLite has one writer, and a reviewer's decision would queue behind each flush of replies.

    What is written meanwhile survives a kill. A power cut can lose the last replies, which are then asked for again.
    """
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA synchronous").fetchone()
        cursor.execute("PRAGMA synchronous=NORMAL")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA synchronous={int(usual)}")


def store(run: Run, replies: Sequence[Reply]) -> None:
    """A reply replaces an earlier failure; one that is stored already is neither stored nor charged again."""
    if not replies:
        return
    try:
        with transaction.atomic():  # Nearly all are new, and looking first would keep reviewers from the write lock.
            _insert(run, replies)
    except IntegrityError:
        with transaction.atomic():
            _insert(run, [reply for reply in replies if _make_room(reply)])


def _insert(run: Run, replies: Sequence[Reply]) -> None:
    Answer.objects.bulk_create([each for each in replies if isinstance(each, Answer)])
    Deliberation.objects.bulk_create([each for each in replies if isinstance(each, Deliberation)])
    if paid := [each for each in replies if not each.cached]:
        names = ("input_tokens", "output_tokens", "cost")
        Run.objects.filter(pk=run.pk).update(**{name: F(name) + sum(getattr(p, name) for p in paid) for name in names})


def _make_room(reply: Reply) -> bool:
    """False if a reply that stands is in its place."""
    stored: QuerySet[Reply]
    if isinstance(reply, Answer):
        reply.pk = None  # It may have one from an insert that was rolled back.
        stored = Answer.objects.filter(run=reply.run_id, record=reply.record_id)
    else:
        stored = Deliberation.objects.filter(pk=reply.pk)
    stored.filter(again=True).delete()
    return not stored.exists()


def known(kind: type[Kind], digests: Collection[str]) -> dict[str, Kind]:
    """Usable replies to identical requests, from any run."""
    return {reply.digest: reply for reply in kind.objects.filter(digest__in=digests, cause="")}


def copy_of(reply: Kind, **changes: object) -> Kind:
    values = {field.attname: getattr(reply, field.attname) for field in reply._meta.fields if not field.primary_key}
    return type(reply)(**values | changes | {"cached": True})
