"""Saving decisions. A decision that arrives is always stored, whatever has happened to its record meanwhile."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction

from screening.jobs.requests import request_refit
from screening.models import Decision, Hold, Member, Record
from screening.queue.dealing import hold
from screening.queue.entries import RETURNED, Entry
from screening.queue.settling import settle
from screening.recall.finishing import reopen


@transaction.atomic
def decide(
    member: Member,
    *,
    token: UUID,
    record: int,
    choice: str,
    reason: str = "",
    note: str = "",
    seconds: float | None = None,
    overrules: Sequence[int] = (),
) -> Decision:
    """Raises Record.DoesNotExist if the record is not the project's."""
    kept = _lock(member, record)
    if repeat := member.project.decisions.filter(token=token).first():
        return repeat
    held = Hold.objects.filter(record=record, reviewer=member.user_id)
    decision = Decision.objects.create(
        token=token,
        project_id=member.project_id,
        record_id=record,
        reviewer_id=member.user_id,
        choice=choice,
        reason=reason if choice == Decision.Choice.EXCLUDE else "",
        note=note,
        overrules=list(overrules),
        entry=held.values_list("entry", flat=True).first(),
        seconds=seconds,
    )
    held.delete()
    _settle(member, kept)
    return decision


@transaction.atomic
def undo(member: Member, *, token: UUID) -> Decision | None:
    """Take back the reviewer's latest decision, hand them its record, and return the decision."""
    Member.objects.select_for_update().get(pk=member.pk)
    own = member.project.decisions.filter(reviewer=member.user_id, imported=False)
    if repeat := own.filter(token=token).first():
        return repeat.undoes
    last = own.filter(undoes=None, undo=None).order_by("pk").last()
    if last is None:
        return None
    kept = _lock(member, last.record_id)
    Decision.objects.create(
        token=token,
        project_id=member.project_id,
        record_id=last.record_id,
        reviewer_id=member.user_id,
        choice=Decision.Choice.UNDO,
        undoes=last,
    )
    _settle(member, kept)
    Hold.objects.filter(record=kept).delete()
    remaining = Record.objects.values_list("decision", flat=True).get(pk=kept)
    hold(member, served_as(last)._replace(after=remaining), returned=True)
    return last


def served_as(decision: Decision) -> Entry:
    record = decision.record.duplicate_of_id or decision.record_id
    return Entry(*decision.entry)._replace(record=record) if decision.entry else Entry(record, RETURNED)


def _lock(member: Member, record: int) -> int:
    """The id of the record that stands for this one, which may have been merged since its card was dealt."""
    records = Record.objects.select_for_update(of=["self"]).filter(upload__project=member.project_id)
    return records.values_list("duplicate_of", flat=True).get(pk=record) or record


def _settle(member: Member, record: int) -> None:
    if settle([record]):
        reopen(member.project, member.user, "a decision was changed")
    request_refit(member.project)
