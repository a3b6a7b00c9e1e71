"""Saving decisions. One on an abstract is always stored, whatever has happened to its record meanwhile."""

import uuid
from collections.abc import Collection, Sequence
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from screening.jobs.requests import request_refit
from screening.locks import share_project
from screening.models import Decision, Hold, Member, Project, Record, Stage, Status
from screening.models.decisions import DecisionQuerySet
from screening.models.records import DISPUTED, SOUGHT
from screening.prepared import first, prepared
from screening.queue.ai_votes import ai_votes
from screening.queue.blinding import OPEN
from screening.queue.entries import RETURNED, Entry
from screening.queue.holding import hold, release
from screening.queue.settling import KEPT, histories, settle, standing_decisions
from screening.recall.finishing import reopen
from screening.validation import Refused


@transaction.atomic
def decide(
    member: Member,
    *,
    token: UUID,
    record: int,
    choice: str,
    stage: str = Stage.ABSTRACT,
    reason: str = "",
    note: str = "",
    seconds: float | None = None,
    overrules: Sequence[int] = (),
    waited: float | None = None,
) -> Decision:
    """A vote; or a lead's ruling, with the ids of the decisions that they saw.

    One that `waited` so many seconds in a browser is stored as taken back, if its owner has decided anew meanwhile.

    Raises Record.DoesNotExist if the record is not the project's, and Refused if the stage does not allow the choice.
    """
    share_project(member.project)
    kept = _lock(member, record)
    if repeat := first(_sent_before(member.project, token)):
        return repeat
    _check(kept, stage, choice, reason)
    entry = release(member, record) if stage == Stage.ABSTRACT else None
    decision = Decision.objects.create(
        token=token,
        project_id=member.project_id,
        record_id=record,
        reviewer_id=member.user_id,
        stage=stage,
        mode=member.project.mode_of(stage),
        choice=choice,
        ai_vote=ai_votes(member.project, stage, [kept], entry)[kept],
        reason=reason if choice == Decision.Choice.EXCLUDE else "",
        note=note,
        overrules=_overruled(member, kept, stage, overrules) if overrules else [],
        entry=entry,
        seconds=seconds,
    )
    if waited and _overtaken(decision, waited):
        _undoing(member, decision, uuid.uuid4()).save()
    resettle(member, [kept], refit=stage == Stage.ABSTRACT)
    return decision


@transaction.atomic
def undo(
    member: Member,
    *,
    token: UUID,
    stage: str = Stage.ABSTRACT,
    meant: int | None = None,
    vote: UUID | None = None,
    waited: float | None = None,
) -> Decision | None:
    """Take back the reviewer's latest decision in the stage, hand them its record, and return the decision.

    An undo can wait in a browser while its owner carries on elsewhere. So nothing is taken back if another decision was
    `meant`, nor one made while it `waited`, unless that is the `vote` that waited with it.
    """
    share_project(member.project)
    Member.objects.select_for_update().get(pk=member.pk)
    own = member.project.decisions.filter(reviewer=member.user_id, stage=stage, imported=False, bulk=None)
    if repeat := own.filter(token=token).first():
        return repeat.undoes
    if vote:
        own = own.filter(token=vote)
    elif waited:
        own = own.filter(created_at__lt=timezone.now() - timedelta(seconds=waited))
    last = own.not_undone().order_by("pk").last()
    if last is None or meant not in (None, last.pk):
        return None
    kept = _lock(member, last.record_id)
    _undoing(member, last, token).save()
    resettle(member, [kept], refit=stage == Stage.ABSTRACT)
    if stage == Stage.ABSTRACT:
        Hold.objects.filter(record=kept).delete()
        remaining = Record.objects.values_list("decision", flat=True).get(pk=kept)
        hold(member, served_as(last)._replace(after=remaining), timezone.now(), returned=True)
    return last


@transaction.atomic
def withdraw(member: Member, decisions: DecisionQuerySet) -> int:
    """Take back many decisions, whoever made them. Returns how many."""
    share_project(member.project)
    made = list(decisions.not_undone().only("project", "record", "stage"))
    records = set(decisions.not_undone().values_list(KEPT, flat=True))
    if made:
        Decision.objects.bulk_create((_undoing(member, each, uuid.uuid4()) for each in made), 500)
        resettle(member, records)
    return len(made)


def resettle(member: Member, records: Collection[int], *, refit: bool = True) -> None:
    if settle(records):
        reopen(member.project, member.user, "a decision was changed")
    if refit:
        request_refit(member.project)


def served_as(decision: Decision) -> Entry:
    record = decision.record.duplicate_of_id or decision.record_id
    return Entry(*decision.entry)._replace(record=record) if decision.entry else Entry(record, RETURNED)


def _overtaken(decision: Decision, waited: float) -> bool:
    own = Decision.objects.not_undone().filter(record=decision.record_id, reviewer=decision.reviewer_id)
    since = decision.created_at - timedelta(seconds=waited)
    return own.filter(stage=decision.stage, imported=False, pk__lt=decision.pk, created_at__gt=since).exists()


def _undoing(member: Member, decision: Decision, token: UUID) -> Decision:
    return Decision(
        token=token,
        project_id=member.project_id,
        record_id=decision.record_id,
        reviewer_id=member.user_id,
        stage=decision.stage,
        choice=Decision.Choice.UNDO,
        undoes=decision,
    )


def _lock(member: Member, record: int) -> int:
    """The id of the record that stands for this one, which may have been merged since its card was dealt."""
    for kept in _locked(member.project, record):
        return kept or record
    raise Record.DoesNotExist


@prepared
def _locked(project: Project, record: int) -> QuerySet[Record, int | None]:
    """`no_key` lets others refer to the record meanwhile, who would otherwise deadlock with this vote."""
    records = Record.objects.select_for_update(of=["self"], no_key=True)
    return records.filter(upload__project=project, pk=record).values_list("duplicate_of", flat=True)


@prepared
def _sent_before(project: Project, token: UUID) -> QuerySet[Decision]:
    return Decision.objects.filter(project=project, token=token)


def _check(record: int, stage: str, choice: str, reason: str) -> None:
    unretrieved = choice == Decision.Choice.UNRETRIEVED
    if stage == Stage.ABSTRACT:
        if unretrieved:
            raise Refused("Only a full text can be marked as not retrieved.")
        return
    status, text_status = Record.objects.values_list("status", "text_status").get(pk=record)
    if status not in SOUGHT:
        raise Refused("This record is not at full text, as its title and abstract are not included.")
    if choice == Decision.Choice.EXCLUDE and not reason.strip():
        raise Refused("An exclusion at full text needs a reason.")
    if unretrieved and text_status not in (Status.UNREAD, Status.UNRETRIEVED):
        raise Refused("Someone has decided on this full text, so it was retrieved.")


def _overruled(member: Member, record: int, stage: str, seen: Sequence[int]) -> list[int]:
    """No ruling can stand in for a second vote, and a lead's plain change of mind is no ruling."""
    status = Record.objects.only("status", "text_status").get(pk=record).status_in(stage)
    if not member.is_lead or status in (*OPEN, Status.UNRETRIEVED):
        return []
    standing = standing_decisions(histories(Decision.objects.all(), [record])[record, stage])
    own = all(each.reviewer_id == member.user_id and not (each.overrules or each.imported) for each in standing)
    return [] if own and status not in DISPUTED else [each.pk for each in standing if each.pk in seen]
