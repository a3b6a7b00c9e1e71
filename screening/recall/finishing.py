"""Ending title and abstract screening, and taking that back. The AI's decisions are states, never votes."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from calibration import storage
from calibration.fit import Fit, Lane
from screening.jobs.requests import request_refit
from screening.locks import lock_project, share_project
from screening.models import Event, Finish, Member, Project, Record, Status, User
from screening.projects.changes import log
from screening.projects.progress import standing_finish
from screening.recall.standing import Standing, standing
from screening.templatetags.figures import counted
from screening.validation import Refused

CHUNK = 500
UNREAD = Q(status=Status.UNREAD)
RETURNABLE = Q(status=Status.PASSED, text_decision=None)  # One with a full-text decision stays at full text.


def to_pass_on(fit: Fit) -> list[int]:
    """What finishing short sends to full text unread: everything that the AI cannot be trusted to exclude."""
    spared = np.isin(fit.lane, [Lane.DOUBTFUL, Lane.CONFIRM]) | fit.ai_includes | fit.review.unscorable
    spared |= np.isnan(fit.probability)
    return fit.review.ids[fit.review.unread & spared].tolist()  # type: ignore[no-any-return]


def statement(now: Standing, passing: int) -> str:
    """What was done, in words for a methods section."""
    tally = now.tally
    opening = "Screening met its recall target." if now.can_finish else "Screening ended short of its recall target."
    found = counted(now.evidence.found if now.evidence else 0, "include")
    read = f"People read {tally.read - now.unvouched:,} of {counted(tally.total, 'record')} and found {found}."
    parts = [opening, read, now.reason]
    if now.evidence and now.supported and not now.can_finish:
        parts.append(f"But {counted(now.evidence.waiting, 'record')} that it needs read or settled had not been.")
    if excluded := tally.unread - passing:
        parts.append(f"The AI excluded {excluded:,} unread.")
    if passed := tally.passed + passing:
        parts.append(f"{passed:,} went on to full text unread.")
    if tally.unsettled:
        parts.append(f"{tally.unsettled:,} remained Maybe or in conflict, and were not excluded.")
    return " ".join(parts)


def half_screened(now: Standing) -> str:
    """Why screening cannot end yet, even short of the target; blank if nothing awaits a second vote."""
    if not now.tally.pending:
        return ""
    needed = f"A second vote is still needed on {counted(now.tally.pending, 'record')}"
    if now.awaits_second_votes:
        return f"{needed}, which the queue deals first."
    return (
        f"{needed}. To let it catch up, choose “Deal only second votes” on the Queue page. "
        "Or set the stage to one reviewer on the Team page."
    )


@transaction.atomic
def finish(member: Member, *, explanation: str = "") -> Finish:
    """Without supporting evidence, it takes the lead's explanation."""
    now, fit = _settled(member.project)
    if cause := half_screened(now):
        raise Refused(cause)
    if not now.can_finish and not explanation:
        raise Refused("The evidence does not support the target. To finish all the same, say why.")
    # A record can be unread again after someone has judged its full text, and the AI must not exclude that.
    judged = Record.objects.of(member.project).filter(UNREAD).exclude(text_decision=None)
    passed = sorted({*judged.values_list("pk", flat=True), *([] if now.can_finish else to_pass_on(fit))})
    ended = Finish.objects.create(
        project=member.project,
        lead=member.user,
        met=now.can_finish,
        statement=statement(now, len(passed)),
        explanation=explanation,
        evidence={"target": fit.rules.target, "threshold": fit.threshold, **asdict(fit.evidence), **asdict(now.tally)},
        fit=storage.to_bytes(fit),
        passed=passed,
    )
    _move(member.project, passed, UNREAD, Status.PASSED)
    Project.objects.filter(pk=member.project_id).update(second_votes_only=False)
    log(member, f"Finished screening. {ended.statement}")
    return ended


@transaction.atomic(savepoint=False)
def reopen(project: Project, actor: User, cause: str = "") -> None:
    share_project(project)  # Or a finish that has not been committed yet would stand.
    if ended := standing_finish(project):
        project.finishes.filter(pk=ended.pk).update(reopened_at=timezone.now())
        requeue(project, ended.passed)
        text = f"Screening reopened, as {cause}." if cause else "Reopened screening."
        Event.objects.create(project=project, actor=actor, text=text)


@transaction.atomic
def pass_on(member: Member) -> None:
    _, fit = _settled(member.project)
    ids = fit.review.ids[fit.review.unread & (fit.lane == Lane.CONFIRM)].tolist()
    _move(member.project, ids, UNREAD, Status.PASSED)
    log(member, f"Passed {counted(len(ids), 'confident include')} on to full text unread.")


@transaction.atomic
def take_back(member: Member) -> None:
    reopen(member.project, member.user, "records passed on were taken back")
    count = Record.objects.of(member.project).filter(RETURNABLE).update(status=Status.UNREAD)
    request_refit(member.project)
    log(member, f"Took {counted(count, 'record')} back from full text into the queue.")


def requeue(project: Project, passed: Sequence[int]) -> None:
    _move(project, passed, RETURNABLE, Status.UNREAD)


def _settled(project: Project) -> tuple[Standing, Fit]:
    """The standing, if its fit knows every decision."""
    lock_project(project)
    now = standing(project)
    if now.finish:
        raise Refused("Screening is finished already.")
    if failed := [job for job in now.pending if not job.active]:
        raise Refused(f"Background work has failed ({failed[0]}). Try it again from the project's home page.")
    if now.pending:
        raise Refused(f"Background work has not ended yet ({now.pending[0]}). Try again when it has.")
    if now.fit is None:
        raise Refused("There are no records yet.")
    return now, now.fit


def _move(project: Project, ids: Sequence[int], old: Q, new: Status) -> None:
    for start in range(0, len(ids), CHUNK):
        Record.objects.filter(old, pk__in=ids[start : start + CHUNK]).update(status=new)
    request_refit(project)
