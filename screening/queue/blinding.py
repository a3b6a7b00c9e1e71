"""What a member may know of other people's votes. Whatever shows a decision, a status or a count asks here.

In a stage with two blind reviewers, a lead sees a record's votes once both are in, and anyone else sees only their own.
The outcome of a settled record is the team's, and everyone sees it.
"""

from collections.abc import Collection
from dataclasses import replace

from django.db.models import Q
from django.db.models.functions import Coalesce

from screening.models import Decision, Member, Mode, Stage, Status
from screening.models.decisions import DecisionQuerySet
from screening.models.records import DISPUTED, STATUS_FIELD
from screening.projects.progress import Tally, tally, text_tally

OPEN = [Status.UNREAD, Status.PENDING, Status.PASSED]  # Whoever votes on such a record votes blind.


def visible(member: Member) -> DecisionQuerySet:
    decisions = member.project.decisions.all()
    for stage, field in STATUS_FIELD.items():
        if member.project.mode_of(stage) == Mode.DUAL:
            shown = ~Q(stage=stage) | Q(reviewer=member.user_id) | Q(choice=Decision.Choice.UNRETRIEVED)
            if member.is_lead:
                status = Coalesce(f"record__duplicate_of__{field}", f"record__{field}")
                decisions = decisions.alias(**{f"kept_{field}": status})
                shown |= ~Q(**{f"kept_{field}__in": OPEN})
            decisions = decisions.filter(shown)
    return decisions


def is_blind(member: Member, stage: str) -> bool:
    return member.project.mode_of(stage) == Mode.DUAL and not member.is_lead


def seen_status(member: Member, stage: str, status: str) -> str:
    """Someone who knows their own vote would learn the other from a conflict."""
    return Status.PENDING if status in DISPUTED and is_blind(member, stage) else status


def seen_label(member: Member, stage: str, status: str) -> str:
    status = seen_status(member, stage, status)
    return "Not settled yet" if status == Status.PENDING and is_blind(member, stage) else Status(status).label


def statuses_seen_as(member: Member, stage: str, wanted: Collection[str]) -> list[str]:
    """For filters."""
    return [status for status in Status if seen_status(member, stage, status) in wanted]


def seen_tally(member: Member, stage: str = Stage.ABSTRACT) -> Tally:
    return as_seen(member, stage, (text_tally if stage == Stage.TEXT else tally)(member.project))


def as_seen(member: Member, stage: str, counts: Tally) -> Tally:
    return replace(counts, pending=counts.unsettled, maybe=0, conflict=0) if is_blind(member, stage) else counts
