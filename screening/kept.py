"""The server's side of static/kept.js."""

from functools import wraps
from typing import Any

from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django_htmx.http import HttpResponseClientRedirect

from screening.projects.access import View


def acknowledged(view: View) -> View:
    """For a view that redirects once it has saved. A script must hear of that, and not follow the redirect unseen."""

    @wraps(view)
    def telling(request: HttpRequest, *given: Any, **named: Any) -> HttpResponseBase:
        if request.method != "POST" or "HX-Request" not in request.headers:
            return view(request, *given, **named)
        list(get_messages(request))  # An attempt whose answer was lost has left its "Saved" behind.
        response = view(request, *given, **named)
        return HttpResponseClientRedirect(response.url) if isinstance(response, HttpResponseRedirect) else response

    return telling
