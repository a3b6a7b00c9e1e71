"""The Recall page, and the part of it that follows the slider."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse

from calibration import costs
from calibration.figures import marker_position
from calibration.fit import Fit
from calibration.track_record import measured
from screening.models import Member
from screening.projects.access import for_members, page
from screening.projects.progress import pace
from screening.queue.head import second_looks
from screening.recall.advice import next_step
from screening.recall.borrowing import lenders
from screening.recall.checking import Check
from screening.recall.forms import LOWEST_TARGET, TargetForm
from screening.recall.standing import standing
from screening.scoring.fits import latest_fit
from screening.validation import cleaned


@for_members
def recall(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    now = standing(project)
    if (fit := now.fit) is None:
        return page(request, member, "recall/empty.html", standing=now)
    target, check, preview = project.target, Check(fit), _preview(fit, project.target, now.pace)
    estimated = preview["outlook"] if fit.rules.stop == "estimate" else costs.ahead(fit, target, "estimate")
    return page(
        request,
        member,
        "recall/page.html",
        **preview,
        standing=now,
        step=next_step(member, now),
        check=check,
        split=check.split(target),
        lowest_target=LOWEST_TARGET,
        by_the_estimate=estimated.to_read,
        by_the_audit=estimated.audit_to_read,
        by_a_threshold=costs.ahead(fit, target, "threshold").to_read if check.has_threshold else None,
        measured=measured(target),
        passing=costs.passing(fit) if member.is_lead and not now.awaits_threshold else None,
        second_looks=len(second_looks(fit)) if now.can_finish else 0,
        lenders=lenders(member),
    )


@for_members
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    fit = latest_fit(member.project)
    if fit is None:
        raise Http404
    target = cleaned(TargetForm(request.GET))["target"]
    return page(request, member, "recall/moved.html", **_preview(fit, target, pace(member.project)))


def _preview(fit: Fit, target: float, pace: float) -> dict[str, Any]:
    ahead = costs.ahead(fit, target)
    return {
        "fit": fit,
        "outlook": ahead,
        "pace": pace,
        "forecast": costs.can_forecast(fit),
        "saved": max(0, int((fit.review.unread | fit.review.unsettled).sum()) - ahead.to_read),
        "marker": [] if ahead.threshold is None else [f"{share:.2%}" for share in marker_position(ahead.threshold)],
    }
