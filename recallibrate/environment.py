"""Reading settings from the environment. A refusal names the variable, and never repeats its value."""

import os
from difflib import get_close_matches
from importlib.util import find_spec
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

_read: set[str] = set()


def text(name: str, default: str = "") -> str:
    _read.add(name)
    return os.environ.get(name) or default


def require(*names: str, by: str) -> None:
    if missing := [name for name in names if not text(name)]:
        raise ImproperlyConfigured(f"{by} needs {' and '.join(missing)} as well")


def choice(name: str, choices: tuple[str, ...], default: str) -> str:
    if (value := text(name, default).upper()) not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}")
    return value


def port(name: str, default: int) -> int:
    if not (value := text(name, str(default))).isdecimal() or not 0 < int(value) < 2**16:
        raise ImproperlyConfigured(f"{name} must be a port's number, such as {default}")
    return int(value)


def address(name: str, schemes: tuple[str, ...], example: str) -> SplitResult | None:
    if not text(name):
        return None
    try:
        parts = urlsplit(text(name))
        if parts.scheme in schemes and parts.port != 0 and not parts.fragment:
            return parts
    except ValueError:
        pass
    escaping = ", with any of / ? # in its password percent-encoded" if "@" in example else ""
    raise ImproperlyConfigured(f"{name} must look like {example}{escaping}")


def postgres(name: str) -> dict[str, Any] | None:
    parts = address(name, ("postgres", "postgresql"), "postgres://user:password@host:5432/recallibrate")
    if parts is None:
        return None
    if not parts.path.strip("/"):
        raise ImproperlyConfigured(f"{name} must end in the database's name")
    _need("psycopg", by=name)
    database = dict(
        dj_database_url.parse(text(name), engine="recallibrate.postgres", conn_max_age=600, conn_health_checks=True)
    )
    # A server that vanishes without a word is noticed in half a minute, not the system's two hours.
    prompt = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
    return database | {"OPTIONS": prompt | dict(database.get("OPTIONS") or {})}  # type: ignore[call-overload]


def redis(name: str) -> str:
    if address(name, ("redis", "rediss"), "redis://:password@host:6379/0"):
        _need("redis", by=name)
    return text(name)


def misspelt() -> dict[str, str]:
    """Variables that nothing has read, each with the one that it resembles."""
    unread = (name for name in os.environ if name.startswith("RECALLIBRATE_") and name not in _read)
    return {name: meant for name in unread for meant in get_close_matches(name, _read, n=1, cutoff=0.9)}


def _need(package: str, *, by: str) -> None:
    if not find_spec(package):
        raise ImproperlyConfigured(f"{by} needs Recallibrate to be installed with its `production` extra")
