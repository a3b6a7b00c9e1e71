"""Can screening stop, and why? One answer, in the same words on every page."""

from dataclasses import dataclass

import numpy as np

from calibration.fit import Evidence, Fit
from screening.ai.identity import current_run, staleness
from screening.jobs.requests import unfinished
from screening.models import Finish, Job, Project
from screening.projects.progress import Tally, pace, standing_finish, tally
from screening.recall import wording
from screening.scoring.fits import latest_fit
from screening.templatetags.figures import counted, percent

CHANGE_THE_FIT = [Job.Kind.IMPORT, Job.Kind.BRING, Job.Kind.REFIT, Job.Kind.LLM]
RULES = "target", "stop", "sample_share", "ratings_read"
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
    def outdated(self) -> bool:
        """The fit is from before a change of rules or records, so it answers another question."""
        if self.fit is None:
            return False
        if any(job.kind == Job.Kind.IMPORT and job.active for job in self.pending):
            return True
        same_rules = all(getattr(self.fit.rules, name) == getattr(self.project, name) for name in RULES)
        review = self.fit.review
        return not same_rules or (len(review.ids), review.passed.sum()) != (self.tally.total, self.tally.passed)

    @property
    def catching_up(self) -> bool:
        """The whole page is about to change, and not just the counts."""
        borrowing = bool(self.project.borrowed and self.fit and not self.fit.borrowed)
        return self.busy and (self.outdated or borrowing)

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
    def awaits_second_votes(self) -> bool:
        """The evidence is enough, so the queue begins no new record."""
        evidence, tally = self.evidence, self.tally
        return bool(evidence and self.supported and tally.pending and evidence.waiting <= tally.unsettled)

    @property
    def promised(self) -> bool:
        """A sampled threshold's bound holds only once everything from the threshold upwards has been read."""
        evidence = self.evidence
        return bool(evidence and evidence.kind == "threshold" and evidence.lower is not None and evidence.waiting)

    @property
    def supported(self) -> bool:
        return bool(self.evidence and self.evidence.supports and not (self.rests_on_stale_scores or self.outdated))

    @property
    def bound(self) -> float | None:
        """The lower bound on recall so far, once it is worth showing."""
        lower = self.evidence.lower if self.evidence and not (self.rests_on_stale_scores or self.promised) else None
        return lower if lower and (lower >= TELLING_FROM or self.supported) else None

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
        if self.fit is None or self.outdated:
            return "The records are being ranked."
        aside = f" That leaves out {counted(self.unvouched, 'record')} decided in bulk or in another tool."
        # A Maybe is likelier to be an include than the records around it, and the estimate cannot know by how much.
        hangs = bool(self.tally.disputed and self.fit.evidence.kind == "estimate" and self.fit.evidence.lower)
        disputed = counted(self.tally.disputed, "record")
        caveat = f" That can fall once a lead settles {disputed} with a Maybe or a conflict."
        return self._verdict(self.fit) + caveat * hangs + aside * bool(self.unvouched)

    @property
    def early_reason(self) -> str:
        """In place of a bound that says only that much is unread. A finish records the bound all the same."""
        telling = self.bound or self.promised or self.rests_on_stale_scores or self.project.target == 1
        return "" if telling or not (self.fit and self.fit.evidence.found) else wording.too_early(self.fit)

    def _verdict(self, fit: Fit) -> str:
        if not self.tally.unread and fit.evidence.can_finish:
            target = percent(fit.rules.target)
            return f"No record is left undecided, so the AI excludes none and the {target} target is met."
        if self.rests_on_stale_scores:
            return f"The sampled threshold no longer counts, as {self.stale} since the LLM scored the records."
        return wording.verdict(fit, promised=self.promised)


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
