"""Logs that are safe to keep and to send on: no secret, link, search or record's text.

Any exception's message may quote such things, as may any library's. So a traceback gives the code and the kind of each
error, and a library's line gives its wording without what was filled in. The rest goes to `error_files`.
"""

import logging
import os
import re
import time
import traceback
from collections.abc import Callable, Mapping
from numbers import Number
from typing import Any

from django.http import HttpRequest, HttpResponse

from recallibrate import error_files

logger = logging.getLogger("recallibrate.requests")

OURS = ("recallibrate", "extraction", "screening", "calibration", "llm")
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


def log_requests(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = get_response(request)
        if logger.isEnabledFor(logging.INFO):
            logger.info("%s %s %.0f ms", _route(request), response.status_code, 1000 * (time.perf_counter() - began))
        return response

    return middleware


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage() if record.name.partition(".")[0] in OURS else _wording(record)
        head = f"{self.formatTime(record)} {record.levelname} {record.name}: "
        error = record.exc_info[1] if record.exc_info else None
        lines = [head + message, *_traceback(error)]
        if error is not None or message != record.getMessage():
            whole = "".join([head, _without_path(record), "\n", *(traceback.format_exception(error) if error else [])])
            if file := error_files.keep(whole, place=f"{record.name} {record.pathname} {record.lineno} {lines[1:]}"):
                lines.append(f"In full, and private: {file}")
        return "\n".join(lines)


def _without_path(record: logging.LogRecord) -> str:
    """A path can be a link that opens an account."""
    if isinstance(request := getattr(record, "request", None), HttpRequest):
        return record.getMessage().replace(request.path, _route(request))
    return record.getMessage()


def _route(request: HttpRequest) -> str:
    """The page's pattern, with only its numbers filled in."""
    method = request.method if request.method in METHODS else "OTHER"
    if not (match := request.resolver_match):
        return f"{method} (no page)"

    def filled(part: re.Match[str]) -> str:
        value = match.kwargs.get(part[1])
        return str(value) if part[1].endswith("_id") and str(value).isdecimal() else f"<{part[1]}>"

    return f"{method} /" + re.sub(r"<(?:\w+:)?(\w+)>", filled, match.route)


def _wording(record: logging.LogRecord) -> str:
    if record.name == "gunicorn.error" and record.module == "arbiter":  # It knows only of processes.
        return record.getMessage()
    if isinstance(request := getattr(record, "request", None), HttpRequest):
        return f"{_route(request)} {getattr(record, 'status_code', '')}"
    if not record.args or not isinstance(record.msg, str):  # Whatever it quotes is already in it.
        return f"(from {record.filename}, line {record.lineno})"
    if isinstance(record.args, Mapping):
        return record.msg % {name: _number(value) for name, value in record.args.items()}
    return record.msg % tuple(map(_number, record.args))


def _number(value: object) -> object:
    if isinstance(value, BaseException):
        return _kind(value)
    return value if isinstance(value, Number) else "…"


def _traceback(error: BaseException | None) -> list[str]:
    lines: list[str] = []
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        frames = "".join(traceback.format_tb(error.__traceback__))
        lines = [f"Traceback (most recent call last):\n{frames}{_kind(error)}", *lines]
        error = error.__cause__ or error.__context__
    return lines


def _kind(error: Any) -> str:
    """Its class, and those of its details that come from the system or the schema."""
    details = [getattr(error, name, None) for name in ("sqlite_errorname", "sqlstate", "smtp_code", "status_code")]
    details += [getattr(getattr(error, "diag", None), name, None) for name in ("table_name", "constraint_name")]
    if isinstance(error, OSError) and isinstance(error.errno, int) and error.errno > 0:
        details.append(os.strerror(error.errno))
    if isinstance(error, AttributeError | ImportError | NameError):
        details.append(error.name)
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    return ": ".join([name, *(str(detail) for detail in details if detail)])
