"""Saving decisions. A decision that arrives is always stored, whatever has happened to its record meanwhile."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction

from screening.jobs.requests import request_refit
from screening.models import Decision, Hold, Member, Record, Status
from screening.queue.dealing import hold
from screening.queue.entries import RETURNED, Entry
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
    overrules: bool = False,
) -> Decision:
    """Raises Record.DoesNotExist if the record is not the project's."""
    was = _locked_status(member, record)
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
        overrules=overrules,
        entry=held.values_list("entry", flat=True).first(),
        seconds=seconds,
    )
    held.delete()
    _settle(member, record, was)
    return decision


@transaction.atomic
def undo(member: Member, *, token: UUID) -> Decision | None:
    """Take back the reviewer's latest decision, hand them its record, and return the decision."""
    Member.objects.select_for_update().get(pk=member.pk)
    own = member.project.decisions.filter(reviewer=member.user_id)
    if repeat := own.filter(token=token).first():
        return repeat.undoes
    last = own.filter(undoes=None, undo=None).order_by("pk").last()
    if last is None:
        return None
    was = _locked_status(member, last.record_id)
    Decision.objects.create(
        token=token,
        project_id=member.project_id,
        record_id=last.record_id,
        reviewer_id=member.user_id,
        choice=Decision.Choice.UNDO,
        undoes=last,
    )
    remaining = _settle(member, last.record_id, was)
    Hold.objects.filter(record=last.record_id).delete()
    hold(member, served_as(last)._replace(after=remaining.pk if remaining else None), returned=True)
    return last


def served_as(decision: Decision) -> Entry:
    return Entry(*decision.entry) if decision.entry else Entry(decision.record_id, RETURNED)


def standing_decisions(history: Sequence[Decision]) -> list[Decision]:
    """Each reviewer's last word on a record, oldest first, given its decisions in order."""
    undone = {decision.undoes_id for decision in history}
    last_words: dict[int, Decision] = {}
    for decision in history:
        if decision.choice != Decision.Choice.UNDO and decision.pk not in undone:
            if decision.overrules:
                last_words.clear()
            last_words.pop(decision.reviewer_id, None)
            last_words[decision.reviewer_id] = decision
    return list(last_words.values())


def _locked_status(member: Member, record: int) -> str:
    records = Record.objects.select_for_update(of=["self"]).filter(upload__project=member.project_id)
    return records.values_list("status", flat=True).get(pk=record)


def _settle(member: Member, record: int, was: str) -> Decision | None:
    standing = standing_decisions(list(Decision.objects.filter(record=record).order_by("pk")))
    choices = {decision.choice for decision in standing}
    status = Status.CONFLICT if len(choices) > 1 else choices.pop() if choices else Status.UNREAD
    latest = standing[-1] if standing else None
    Record.objects.filter(pk=record).update(status=status, decision=latest)
    request_refit(member.project)
    # Evidence for stopping counts on its includes, and on no record being open again.
    if status != Status.INCLUDE and (status != Status.EXCLUDE or was == Status.INCLUDE):
        reopen(member.project, member.user, "a decision was changed")
    return latest
