"""Keeping votes apart from what must see them all: a refit, finishing, passing records on, and a change of mode.

SQLite runs one writing transaction at a time, so it needs no lock. On PostgreSQL these are advisory locks, as a lock on
the project's row would deadlock with the foreign keys that every vote checks when it commits. Each lasts until the
transaction ends. Take it before any row's.
"""

from django.db import connection

from screening.models import Project

PROJECTS = 0x5052_4F4A  # Sets these apart from other advisory locks.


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
