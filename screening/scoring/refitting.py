"""The job that reads a project's decisions, refits its model and stores the new head of the queue."""

import uuid
from typing import cast

import numpy as np
from django.db import transaction
from django.db.models import F, Min, Q
from django.utils import timezone

from calibration import storage
from calibration.refit import refit
from calibration.review import Borrowed, Ints, Label, Order, Review, Rules, Stop, positions
from screening.ai.identity import current_run, staleness
from screening.ai.verdicts import verdicts
from screening.jobs.running import Claim
from screening.locks import lock_project
from screening.models import Project, Record, Run, Stage, Status, StoredFit
from screening.queue.head import head_of
from screening.queue.settling import KEPT
from screening.scoring.features import corpus
from screening.scoring.fits import keep, latest_fit

LABELS: dict[str, Label] = {
    Status.INCLUDE: Label.INCLUDE,
    Status.EXCLUDE: Label.EXCLUDE,
    Status.PENDING: Label.UNSETTLED,
    Status.MAYBE: Label.UNSETTLED,
    Status.CONFLICT: Label.UNSETTLED,
    Status.PASSED: Label.PASSED,
}


def refit_project(claim: Claim) -> None:
    project = claim.project
    lock_project(project)  # For an instant: whoever found this job waiting, and left it at that, has now committed.
    project.refresh_from_db()
    records = corpus(project)
    if records is None:
        StoredFit.objects.filter(project=project).delete()
        return
    run = current_run(project)
    fit = refit(records.features, _review(project, records.ids, run), _rules(project, run), latest_fit(project))
    stale = fit.rules.stop == "threshold" and fit.review.unread.any() and staleness(project, run)
    stored = StoredFit(
        project=project,
        stamp=uuid.uuid4(),
        fitted_at=timezone.now(),
        embedded=records.embedded,
        can_finish=fit.evidence.supports and not stale and fit.evidence.waiting <= fit.review.unsettled.sum(),
        enough=None if fit.evidence.recall is None else int(fit.review.settled.sum()) + fit.evidence.to_read,
        head=head_of(fit),
        data=storage.to_bytes(fit),
    )
    with transaction.atomic():
        if claim.row.exists():  # A worker that was given up for dead must not overwrite its successor's draws.
            stored.save()
    keep(project, stored)
    records.features.vectors()  # While people read the first cards, so that their first include need not wait.


def _review(project: Project, ids: Ints, run: Run | None) -> Review:
    label, turn = np.full(len(ids), Label.UNREAD, np.int8), np.zeros(len(ids), int)
    if read := list(Record.objects.of(project).not_unread().values_list("pk", "status", "decision")):
        rows = np.array([(pk, LABELS[status], decision or 0) for pk, status, decision in read])
        at = positions(ids, rows[:, 0])
        label[at[at >= 0]], turn[at[at >= 0]] = rows[at >= 0, 1:].T
    said = verdicts(run, ids)
    return Review(
        ids=ids,
        label=label,
        turn=turn,
        imported=np.isin(ids, _begun_elsewhere(project)) & (turn > 0),
        llm=said.score,
        unscorable=said.failed,
        agents_include=said.includes,
        agents_rating=said.rating,
        shift=project.shift,
    )


def _begun_elsewhere(project: Project) -> list[int]:
    """The records whose first decision was made in bulk or in another tool.

    A later one takes no record out of the evidence. Maybes settled in bulk would take the includes and leave the
    excludes around them, and the includes would seem to have run out.
    """
    made, elsewhere = project.decisions.not_undone().filter(stage=Stage.ABSTRACT), Q(imported=True) | ~Q(bulk=None)
    if not made.filter(elsewhere).exists():
        return []
    firsts = made.values(kept=KEPT).annotate(first=Min("pk"), first_elsewhere=Min("pk", filter=elsewhere))
    return list(firsts.filter(first=F("first_elsewhere")).values_list("kept", flat=True))


def _rules(project: Project, run: Run | None) -> Rules:
    lent = project.borrowed
    return Rules(
        target=project.target,
        order=cast(Order, project.order),
        stop=cast(Stop, project.stop),
        seed=project.seed,
        sample_share=project.sample_share,
        pilot_share=project.pilot_share,
        ratings_read=project.ratings_read,
        scorer=run.scorer if run else "",
        borrowed=Borrowed(lent["llm"], lent["label"]) if lent and run and lent["scorer"] == run.scorer else None,
    )
