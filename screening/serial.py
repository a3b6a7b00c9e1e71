"""One transaction at a time in each project, on PostgreSQL as on SQLite.

Code that looks and then writes, in one transaction, is safe on SQLite, which has one writer. Under READ COMMITTED a
double click would get past the look twice. Votes, which must not queue, have finer locks of their own.
"""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponse

SUBJECTS = 0x5455_524E  # Sets these apart from other advisory locks.
VOTING = {"screen", "refill", "decide", "undo", "api:next_cards", "api:list_decisions", "api:decide", "api:undo"}


@contextmanager
def serially(subject: Callable[[], object]) -> Iterator[None]:
    """Each transaction inside first waits for those on the same subject. One on None waits for no other."""

    def wait_first(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        raw = connection.connection
        begins = not raw.autocommit and raw.info.transaction_status.name == "IDLE"
        # A snapshot only reads, and a session is its owner's alone.
        if begins and not sql.startswith("SET TRANSACTION") and '"django_session"' not in sql and (name := subject()):
            with connection.wrap_database_errors:
                raw.execute(
                    "SELECT pg_advisory_xact_lock(%s::int, %s::int)", [SUBJECTS, zlib.crc32(str(name).encode()) >> 1]
                )
        return execute(sql, *rest)

    if connection.vendor == "postgresql":
        with connection.execute_wrapper(wait_first):
            yield
    else:
        yield


def serial_requests(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware. Outside a project, a page waits only for itself."""

    def middleware(request: HttpRequest) -> HttpResponse:
        def subject() -> object:
            page = request.resolver_match
            return None if not page or page.view_name in VOTING else page.kwargs.get("project_id", page.view_name)

        with serially(subject):
            return get_response(request)

    return middleware
