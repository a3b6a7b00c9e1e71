"""A fit's figures, to show and to download."""

from collections.abc import Callable
from typing import cast

import numpy as np
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from matplotlib.figure import Figure

from calibration import figures
from calibration.validation import reliability
from screening.confidence.ratings import Ratings
from screening.models import Member
from screening.projects.access import for_members
from screening.recall.checking import Check
from screening.scoring.fits import latest_fit

TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}


def _curves(check: Check, download: bool) -> Figure:
    # On the page the threshold is a marker that follows the slider.
    return figures.threshold_curves(check.expected_curves(), check.fit.threshold if download else None, expected=True)


def _reliability(check: Check, download: bool) -> Figure:
    before, after = (reliability(score, check.label) for score in (check.fit.raw, check.fit.probability))
    return figures.reliability_diagram(before, after)


def _found(check: Check, download: bool) -> Figure:
    review = check.fit.review
    read = np.flatnonzero(review.label >= 0)
    return figures.recall_curve(review.label[read[np.argsort(review.turn[read])]], complete=False)


def _split(check: Check, download: bool) -> Figure:
    report = check.split(check.fit.rules.target)
    if report is None:
        raise Http404
    return figures.threshold_curves(report.curves, report.after.threshold)


DRAWINGS: dict[str, Callable[[Check, bool], Figure]] = {
    "curves": _curves,
    "reliability": _reliability,
    "found": _found,
    "split": _split,
    "errors": lambda check, download: figures.error_by_rating(Ratings(check).report),
    "error-calibration": lambda check, download: figures.error_curve(Ratings(check).report),
}


@for_members
def figure(request: HttpRequest, member: Member, name: str, extension: str) -> HttpResponse:
    fit = latest_fit(member.project)
    if fit is None or name not in DRAWINGS:
        raise Http404
    return figure_response(request, lambda: DRAWINGS[name](Check(fit), "download" in request.GET), name, extension)


def figure_response(request: HttpRequest, draw: Callable[[], Figure], name: str, extension: str) -> HttpResponse:
    if extension not in TYPES:
        raise Http404
    headers = {
        "Content-Disposition": content_disposition_header("download" in request.GET, f"{name}.{extension}"),
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",  # matplotlib styles inline.
    }
    image = figures.render(draw(), cast(figures.Format, extension))
    return HttpResponse(image, content_type=TYPES[extension], headers=headers)
