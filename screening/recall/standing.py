"""Can screening stop, and why? One answer, in the same words on every page."""

from dataclasses import dataclass

import numpy as np

from calibration.fit import Evidence, Fit
from screening.ai.identity import current_run, staleness
from screening.jobs.requests import unfinished
from screening.models import Finish, Job, Project
from screening.projects.progress import Tally, pace, standing_finish, tally
from screening.scoring.fits import latest_fit
from screening.templatetags.figures import at_least, counted, percent

CHANGE_THE_FIT = [Job.Kind.IMPORT, Job.Kind.BRING, Job.Kind.REFIT, Job.Kind.LLM]
TELLING_FROM = 0.5  # A lower bound under this says only that much is unread.


@dataclass(frozen=True)
class Standing:
    project: Project
    pending: list[Job]  # Work that may yet change the fit.
    fit: Fit | None
    tally: Tally
    finish: Finish | None
    stale: str
    pace: float

    @property
    def busy(self) -> bool:
        return any(job.active for job in self.pending)

    @property
    def catching_up(self) -> bool:
        """The fit is from before a change of rules or records, and its successor is on the way."""
        if not (self.fit and self.busy):
            return False
        rules, project = self.fit.rules, self.project
        fitted = rules.target, rules.stop, rules.sample_share, len(self.fit.review.ids)
        borrowing = bool(project.borrowed) and not self.fit.calibrator
        return borrowing or fitted != (project.target, project.stop, project.sample_share, self.tally.total)

    @property
    def evidence(self) -> Evidence | None:
        return self.fit.evidence if self.fit else None

    @property
    def rests_on_stale_scores(self) -> bool:
        return bool(self.stale and self.evidence and self.evidence.kind == "threshold" and self.tally.unread)

    @property
    def awaits_threshold(self) -> bool:
        """The evidence is to be a sampled threshold, and there is none yet."""
        evidence = self.evidence
        return bool(evidence and evidence.kind == "threshold" and evidence.lower is None and self.project.target < 1)

    @property
    def supported(self) -> bool:
        return bool(self.evidence and self.evidence.supports and not self.rests_on_stale_scores)

    @property
    def bound(self) -> float | None:
        """The lower bound on recall, once it is worth showing."""
        lower = self.evidence.lower if self.evidence and not self.rests_on_stale_scores else None
        return lower if lower and (lower >= TELLING_FROM or self.supported) else None

    @property
    def too_early(self) -> bool:
        """Includes have been found, and the only trouble with the evidence is that there is little of it."""
        found = self.evidence and self.evidence.found
        return bool(found and self.bound is None and self.project.target < 1 and not self.rests_on_stale_scores)

    @property
    def includes_left(self) -> int | None:
        """The best guess, by the same estimate as the evidence's recall."""
        evidence = self.evidence
        return round(evidence.found / evidence.recall) - evidence.found if evidence and evidence.recall else None

    @property
    def can_finish(self) -> bool:
        return bool(self.supported and self.evidence and self.evidence.can_finish)

    @property
    def unscored(self) -> int:
        """Unread records that an LLM, having scored others, has not been asked about."""
        if self.fit is None or self.pending or self.stale or (unasked := np.isnan(self.fit.review.llm)).all():
            return 0
        return int((unasked & self.fit.review.unread & ~self.fit.review.unscorable).sum())

    @property
    def unvouched(self) -> int:
        """Records decided in bulk or in another tool."""
        return int((self.fit.review.imported & self.fit.review.settled).sum()) if self.fit else 0

    @property
    def reason(self) -> str:
        """What the evidence says about the target, and what it is silent on."""
        if self.fit is None:
            return "The records are being ranked."
        aside = f" That leaves out {counted(self.unvouched, 'record')} decided in bulk or in another tool."
        return self._verdict(self.fit) + aside * bool(self.unvouched)

    def _verdict(self, fit: Fit) -> str:
        evidence, target = fit.evidence, percent(fit.rules.target)
        kind = Project.Stop(evidence.kind).label
        if not self.tally.unread and evidence.can_finish:
            return f"No record is left undecided, so the AI excludes none and the {target} target is met."
        if self.rests_on_stale_scores:
            return f"The sampled threshold no longer counts, as {self.stale} since the LLM scored the records."
        if fit.rules.target == 1:
            return "No evidence can show that not one include is left, so a target of 100% means reading every record."
        if not evidence.found:
            return "No include has been found yet, so there is nothing to judge recall by."
        if evidence.lower is None:
            return f"People have found {counted(evidence.found, 'include')}, but {kind} gives no bound on recall yet."
        return f"People have found {counted(evidence.found, 'include')}. {self.bound_in_words}"

    @property
    def bound_in_words(self) -> str:
        if self.fit is None or (evidence := self.fit.evidence).lower is None:
            return ""
        return (
            f"By {Project.Stop(evidence.kind).label}, recall is at least {at_least(evidence.lower)}, "
            f"which {'meets' if evidence.supports else 'is short of'} the {percent(self.fit.rules.target)} target."
        )


def standing(project: Project) -> Standing:
    # Jobs first: when none is pending, the fit read after them holds every decision.
    pending = list(unfinished(project).filter(kind__in=CHANGE_THE_FIT))
    return Standing(
        project=project,
        pending=pending,
        fit=latest_fit(project),
        tally=tally(project),
        finish=standing_finish(project),
        stale=staleness(project, current_run(project)),
        pace=pace(project),
    )
