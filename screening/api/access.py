"""Who is calling, how often they may, and what they may reach."""

import math
import time
from collections.abc import Callable
from typing import Any, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from limits import RateLimitItem, RateLimitItemPerMinute
from ninja.errors import Throttled
from ninja.security import HttpBearer

from screening.accounts.throttle import limiter
from screening.api.errors import Invalid
from screening.api.tokens import recognize
from screening.models import Member, Token
from screening.projects.access import View, for_members

CALLS = RateLimitItemPerMinute(1200, namespace="api")
FILES = RateLimitItemPerMinute(20, namespace="api-files")  # Each can keep a thread for many seconds.


class PersonalToken(HttpBearer):
    """A browser's session is never enough, so no other site can make a call in its visitor's name."""

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        if known := recognize(token.strip()):
            request.user = known.user
            count(request, CALLS)
            if request.method != "GET" and not known.writes:
                raise PermissionDenied("This token only reads. Make one that may make changes.")
        return known


def count(request: HttpRequest, limit: RateLimitItem) -> None:
    """By person, or more tokens would buy more calls."""
    if not limiter.hit(limit, str(request.user.pk)):
        free_at = limiter.get_window_stats(limit, str(request.user.pk)).reset_time
        raise Throttled(max(1, math.ceil(free_at - time.time())))


def count_upload(request: HttpRequest) -> None:
    if len(request.FILES.getlist("file")) > 1:  # The library would take the last, and drop the others.
        raise Invalid(file="Send one file in each call.")
    count(request, FILES)


def admitted(request: HttpRequest, project_id: int, guard: Callable[[View], View] = for_members) -> Member:
    """The caller in this project, if the pages' own guard lets them through."""

    def view(request: HttpRequest, member: Member) -> Any:
        return member

    return cast(Member, guard(view)(request, project_id))
