import re
from collections.abc import Callable
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse

from screening.accounts import throttle
from screening.models import User

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"
# Embeddings, overrides and isolates. Unless it is closed, each turns round the rest of its paragraph.
DIRECTION_CONTROL = re.compile(rb"\xe2(?:\x80[\xaa-\xae]|\x81[\xa6-\xa9])")
VALUE_OR_CONTROL = re.compile(rb'( value="[^"]*")|' + DIRECTION_CONTROL.pattern)

Handler = Callable[[HttpRequest], HttpResponse]


def behind_tls(get_response: Handler) -> Handler:
    """Under an https address, a proxy that does not say how a request came is taken to have had it over TLS."""

    def middleware(request: HttpRequest) -> HttpResponse:
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return middleware


def private_pages(get_response: Handler) -> Handler:
    """Pages load nothing from elsewhere, and no cache keeps them after their reader signs out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        response.setdefault("Cache-Control", "private, no-store")
        return response

    return middleware


def natural_direction(get_response: Handler) -> Handler:
    """No name, note or title can reverse the text around it. Arabic and Hebrew read rightly without such controls."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_page = not response.streaming and response.get("Content-Type", "").startswith("text/html")
        if is_page and DIRECTION_CONTROL.search(response.content):
            response.content = VALUE_OR_CONTROL.sub(rb"\1", response.content)  # A form must send back what is stored.
        return response

    return middleware


def known_browsers(get_response: Handler) -> Handler:
    """However someone signed in, others' wrong passwords will not keep their browser out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if SESSION_KEY in request.session and isinstance(request.user, User):
            throttle.remember_browser(request, response, request.user)
        return response

    return middleware


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: Any, view_func: Any) -> Any:
        # htmx would follow a redirect and take the sign-in page for proof that a decision was saved.
        return HttpResponse(status=401) if request.htmx else super().handle_no_permission(request, view_func)
