"""One action on many records, and taking it back."""

import uuid
from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from calibration.fit import Lane
from screening.locks import share_project
from screening.models import Bulk, Decision, Member, Mode, Project, Record, Stage, Status, Tag
from screening.projects.changes import log
from screening.queue.ai_votes import ai_votes
from screening.queue.deciding import resettle, withdraw
from screening.queue.settling import histories, standing_decisions
from screening.records.tags import give, take
from screening.scoring.fits import latest_fit
from screening.templatetags.figures import counted
from screening.validation import Refused

MOST = 2_000  # Everyone else's decisions wait while it is written.


@transaction.atomic
def decide_all(member: Member, *, token: UUID, records: Sequence[int], choice: str, reason: str = "") -> Bulk:
    """The member's vote on each title and abstract that awaits one, or has theirs. Raises Refused."""
    project = member.project
    statuses = _lock(member, records)
    if repeat := project.bulks.filter(token=token).first():
        return repeat
    history = histories(Decision.objects.all(), statuses)
    chosen = [pk for pk, status in statuses.items() if _open_to(member, status, history[pk, Stage.ABSTRACT])]
    left, drawn = len(statuses) - len(chosen), _drawn(project).intersection(chosen)
    chosen = [pk for pk in chosen if pk not in drawn]
    if not chosen:
        cause = "These are random draws, which are read one by one" if drawn else "Others have decided on all of these"
        raise Refused(f"{cause}, so nothing was changed.")
    reason = reason if choice == Decision.Choice.EXCLUDE else ""
    text = f"{Decision.Choice(choice).label}{reason and f' ({reason})'}: {counted(len(chosen), 'record')}."
    if left:
        text += f" {left:,} that others had decided stayed as they were."
    if drawn:
        text += f" {counted(len(drawn), 'random draw')} stayed in the queue, to be read one by one."
    bulk = project.bulks.create(token=token, actor=member.user, text=text)
    shared = {"project": project, "reviewer": member.user, "mode": project.mode, "choice": choice, "reason": reason}
    Decision.objects.bulk_create(
        Decision(token=uuid.uuid4(), record_id=record, ai_vote=ai_vote, bulk=bulk, **shared)
        for record, ai_vote in ai_votes(project, Stage.ABSTRACT, chosen).items()
    )
    resettle(member, chosen)
    log(member, f"Voted on {counted(len(chosen), 'record')} at once.")
    return bulk


@transaction.atomic
def tag_all(member: Member, *, token: UUID, records: Sequence[int], tag: Tag, on: bool = True) -> Bulk:
    """Raises Refused."""
    statuses = _lock(member, records)
    if repeat := member.project.bulks.filter(token=token).first():
        return repeat
    changed = (give if on else take)(tag, statuses)
    count = counted(len(changed), "record")
    text = f"Gave the tag “{tag}” to {count}." if on else f"Took the tag “{tag}” from {count}."
    log(member, text)
    ids = {"tagged" if on else "untagged": changed}
    return member.project.bulks.create(token=token, actor=member.user, text=text, tag=tag, **ids)


@transaction.atomic
def undo_all(member: Member, bulk: Bulk) -> None:
    if not Bulk.objects.filter(pk=bulk.pk, undone=False).update(undone=True):
        return
    if bulk.tag:
        bulk.tag.records.remove(*bulk.tagged)
        bulk.tag.records.add(*bulk.untagged)
        log(member, f"Undid this: {bulk}")
    else:
        count = withdraw(member, bulk.decisions.all())
        log(member, f"Undid the {counted(count, 'vote')} that {bulk.actor} had cast at once.")


def undoable(member: Member) -> QuerySet[Bulk]:
    """One's own; and for a lead also the others', unless they are blind votes."""
    bulks, own = member.project.bulks.all(), Q(actor=member.user_id)
    if not member.is_lead:
        return bulks.filter(own)
    return bulks.filter(own | Q(tag__isnull=False)) if member.project.mode == Mode.DUAL else bulks


def _drawn(project: Project) -> set[int]:
    """A bulk vote would take them out of the evidence, and what is left of a sample would not be random."""
    fit = latest_fit(project)
    return set(fit.review.ids[fit.review.unread & (fit.lane == Lane.RANDOM)].tolist()) if fit else set()


def _lock(member: Member, records: Sequence[int]) -> dict[int, str]:
    """Their statuses. The second click of a double click waits here, and then finds the first."""
    if len(records) > MOST:
        raise Refused(f"That is {len(records):,} records; one action takes at most {MOST:,}. Narrow the search.")
    share_project(member.project)
    found = Record.objects.of(member.project).filter(pk__in=records).select_for_update(of=["self"], no_key=True)
    if statuses := dict(found.order_by("pk").values_list("pk", "status")):
        return statuses
    raise Refused("Tick at least one record that is no duplicate.")


def _open_to(member: Member, status: str, history: list[Decision]) -> bool:
    standing = standing_decisions(history)
    own = any(each.reviewer_id == member.user_id and not each.imported for each in standing)
    return status in (Status.UNREAD, Status.PENDING) or (own and not any(each.overrules for each in standing))
