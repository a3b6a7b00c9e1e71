"""Faults of the machine, which may pass, as against faults of a job or a request."""

import errno

from django.db import InterfaceError, OperationalError

DISK_FULL = "The site's disk is full. A site admin must make room on it."
NO_DATABASE = "The database was busy or did not answer."
NO_REDIS = "The site's Redis server did not answer."


def cause_of(error: BaseException | None) -> str:
    """What to tell users, or nothing if this error is no outage. It may have come of tidying up after one."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return next(filter(None, map(_cause, reversed(chain))), "")


def _cause(error: BaseException) -> str:
    if type(error).__module__ == "redis.exceptions":
        return NO_REDIS
    if isinstance(error, OSError):
        return DISK_FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
    if not isinstance(error, OperationalError | InterfaceError):
        return ""
    state = getattr(error.__cause__, "sqlstate", None) or getattr(error.__cause__, "sqlite_errorname", "")
    if state in ("53100", "SQLITE_FULL", "SQLITE_IOERR_SHMSIZE"):
        return DISK_FULL
    # Both databases also call a statement that is wrong or too large operational.
    return "" if state == "SQLITE_ERROR" or state.startswith("54") else NO_DATABASE
