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
        if not isinstance(response, HttpResponseRedirect):
            return response
        # A page that sends another's form stays where it is, and shows the messages itself.
        said = " ".join(map(str, get_messages(request))) if "X-Late" in request.headers else ""
        return HttpResponseClientRedirect(response.url, content=said, content_type="text/plain; charset=utf-8")

    return telling
