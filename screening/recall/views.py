"""The Recall page, and the part of it that follows the slider."""

from dataclasses import replace
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse

from calibration.figures import marker_position
from calibration.fit import Fit, Outlook
from calibration.outlook import outlook
from calibration.threshold import includes_needed
from calibration.track_record import measured
from screening.models import Member, Project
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
    if now.fit is None:
        return page(request, member, "recall/empty.html", standing=now)
    preview = _preview(project, now.fit, project.target)
    return page(
        request,
        member,
        "recall/page.html",
        **preview,
        standing=now,
        step=next_step(member, now),
        lowest_target=LOWEST_TARGET,
        by_the_estimate=preview["outlook"] if project.stop == "estimate" else _by_the_estimate(now.fit, project.target),
        measured=measured(project.target),
        split=preview["check"].split(project.target),
        cuts=preview["check"].cuts(project.target),
        includes_needed=includes_needed(project.target, project.sample_share),
        second_looks=len(second_looks(now.fit)),
        lenders=lenders(member) if member.is_lead else {},
    )


@for_members
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    fit = latest_fit(member.project)
    if fit is None:
        raise Http404
    return page(
        request, member, "recall/moved.html", **_preview(member.project, fit, **cleaned(TargetForm(request.GET)))
    )


def _by_the_estimate(fit: Fit, target: float) -> Outlook:
    return outlook(replace(fit, rules=replace(fit.rules, stop="estimate")), target)


def _preview(project: Project, fit: Fit, target: float) -> dict[str, Any]:
    ahead, check = outlook(fit, target), Check(fit)
    context = {"fit": fit, "outlook": ahead, "check": check, "pace": pace(project)}
    if ahead.threshold is not None:
        context |= {
            "saved": max(0, int((fit.review.unread | fit.review.unsettled).sum()) - ahead.to_read),
            "confusion": check.at(ahead.threshold),
            "marker": [f"{share:.2%}" for share in marker_position(ahead.threshold)],
        }
    return context
