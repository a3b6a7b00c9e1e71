"""What SQLite gives by having one writer, on PostgreSQL.

Code that looks and then writes, in one transaction, is safe on SQLite. Under READ COMMITTED a double click would get
past the look twice. So:

- Every request and job runs `serially`: a project's transactions go one at a time, except those of voting.
- A vote calls `share_project`, and what must see all votes calls `lock_project`: a refit, finishing, passing records
  on, a merge and a change of mode. Call either before locking any row.

They are advisory locks, which last until the transaction ends. One on the project's row would deadlock with the foreign
keys that every vote checks when it commits.
"""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponse

from screening.models import Project

SUBJECTS, PROJECTS = 0x5455_524E, 0x5052_4F4A  # Set these apart from other advisory locks.
VOTING = {"screen", "refill", "decide", "undo", "api:next_cards", "api:list_decisions", "api:decide", "api:undo"}


def lock_project(project: Project) -> None:
    """Waits for the votes under way, and makes later ones wait."""
    _lock("pg_advisory_xact_lock", project)


def share_project(project: Project) -> None:
    """Waits only for `lock_project`."""
    _lock("pg_advisory_xact_lock_shared", project)


def _lock(function: str, project: Project) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s::int, %s::int)", [PROJECTS, project.pk % 2**31])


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
