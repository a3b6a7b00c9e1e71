"""Can screening stop, and why? One answer, in the same words on every page."""

from dataclasses import dataclass

from calibration.fit import Evidence, Fit
from screening.ai.identity import current_run, staleness
from screening.jobs.requests import unfinished
from screening.models import Finish, Job, Project
from screening.projects.progress import Tally, pace, standing_finish, tally
from screening.scoring.fits import latest_fit
from screening.templatetags.figures import at_least, counted, percent

CHANGE_THE_FIT = [Job.Kind.IMPORT, Job.Kind.BRING, Job.Kind.REFIT, Job.Kind.LLM]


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
        return fitted != (project.target, project.stop, project.sample_share, self.tally.total)

    @property
    def evidence(self) -> Evidence | None:
        return self.fit.evidence if self.fit else None

    @property
    def rests_on_stale_scores(self) -> bool:
        return bool(self.stale and self.evidence and self.evidence.kind == "threshold" and self.tally.unread)

    @property
    def can_finish(self) -> bool:
        return bool(self.evidence and self.evidence.can_finish and not self.rests_on_stale_scores)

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
        return (
            f"People have found {counted(evidence.found, 'include')}. By {kind}, recall is at least "
            f"{at_least(evidence.lower)}, which {'meets' if evidence.supports else 'is short of'} the {target} target."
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
