"""/healthz, and the answer to a request that meets an outage."""

import shutil
import sys
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from recallibrate.middleware import Handler
from screening.api.errors import refusal
from screening.jobs import outages, workers

if TYPE_CHECKING:
    from redis import Redis

LITTLE_ROOM = 500 * 10**6


def healthz(get_response: Handler) -> Handler:
    """Middleware, so that a probe needs neither the site's host name nor TLS."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.removesuffix("/") != "/healthz":
            return get_response(request)
        checks = _checks()
        # With any other part missing, this process can still save decisions, and should get requests.
        status = "ok" if all(checks.values()) else "degraded" if checks["database"] else "down"
        headers = {"Cache-Control": "no-store"}
        return JsonResponse({"status": status, **checks}, status=503 if status == "down" else 200, headers=headers)

    return middleware


def _checks() -> dict[str, bool]:
    try:
        checks = {"database": True, "workers": not workers.lacking()}
    except Error:
        checks = {"database": False, "workers": False}
    if settings.REDIS_URL:
        checks["redis"] = not redis_fault()
    return checks | {"disk": shutil.disk_usage(settings.DATA).free > LITTLE_ROOM}


def redis_fault() -> str:
    from redis import RedisError

    try:
        _redis().ping()
    except RedisError as error:
        return str(error)
    return ""


@cache
def _redis() -> "Redis":
    from redis import Redis

    client: Redis = Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2)
    return client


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
