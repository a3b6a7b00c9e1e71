"""/healthz, for monitors."""

import shutil
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse

from recallibrate.middleware import Handler
from screening.jobs import workers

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
