"""The answer to a request that meets an outage."""

import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

from screening.api.errors import refusal
from screening.jobs import outages


def server_error(request: HttpRequest) -> HttpResponse:
    return _outage(request, sys.exception()) or defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django calls it a bad request when a session cannot be saved."""
    return _outage(request, exception) or defaults.bad_request(request, exception)


def _outage(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if not (cause := outages.cause_of(error)):
        return None
    status, headers = 507 if cause == outages.DISK_FULL else 503, {"Retry-After": "5"}
    if request.path.startswith("/api/"):
        return refusal(status, cause, headers)
    # Without the request, whose user would need the database.
    return HttpResponse(render_to_string("outage.html", {"cause": cause}), status=status, headers=headers)
