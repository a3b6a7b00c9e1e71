"""Starting from another project's calibration, when the same LLM scored both under the same criteria and prompt."""

import numpy as np

from calibration.probability import OUTGROWN_AT
from screening.ai.identity import current_run
from screening.models import Member, Project
from screening.recall.checking import Check
from screening.scoring.fits import latest_fit


def lenders(member: Member) -> dict[Project, Check]:
    """Only the lead's own projects, as a calibration is made of their decisions. None once it would not be used."""
    run, own = current_run(member.project), latest_fit(member.project)
    if not (member.is_lead and run and own):
        return {}
    includes, decided = own.review.included.sum(), own.review.settled.sum()
    if min(includes, decided - includes) >= OUTGROWN_AT:
        return {}
    alike = Project.objects.filter(members__user=member.user_id, runs__scorer=run.scorer).exclude(pk=member.project_id)
    checks = {project: Check(fit) for project in alike if (fit := latest_fit(project))}
    return {
        project: check
        for project, check in checks.items()
        if check.fit.rules.scorer == run.scorer and check.on_sample and _scored(check)
    }


def sample_of(lender: Project, check: Check) -> dict[str, object]:
    """As `Project.borrowed` stores it."""
    review = check.fit.review
    used = check.sample & ~np.isnan(review.llm)
    return {
        "title": lender.title,
        "scorer": check.fit.rules.scorer,
        "llm": review.llm[used].tolist(),
        "label": review.label[used].tolist(),
    }


def _scored(check: Check) -> bool:
    """The LLM was asked about the whole sample, and not only its likeliest part."""
    review = check.fit.review
    return bool((review.unscorable | ~np.isnan(review.llm))[check.sample].all())
