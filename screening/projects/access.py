"""Who may see what. Every project view goes through one of these decorators, and gets the member it is for."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from screening.models import Member, User
from screening.prepared import prepared
from screening.validation import MAX_ID

View = Callable[..., HttpResponseBase]

ADMINS_ONLY = "Only an admin of this project can do that."


def signed_in(request: HttpRequest) -> User:
    """The middleware has already sent away anyone who is not."""
    return cast(User, request.user)


def _member(user: User, project: int) -> Member:
    """To an outsider, a project looks the same as one that does not exist."""
    for member in _memberships(user.pk, project) if project <= MAX_ID else []:
        member.user = user
        return member
    raise Http404


@prepared
def _memberships(user: int, project: int) -> QuerySet[Member]:
    return Member.objects.select_related("project").filter(user=user, project=project)


def _for(allowed: Callable[[Member], bool], refusal: str = "", *, thaws: bool = False) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, project_id: int, **arguments: Any) -> HttpResponseBase:
            member = _member(signed_in(request), project_id)
            if not allowed(member):
                raise PermissionDenied(refusal)
            if member.project.archived and request.method not in ("GET", "HEAD") and not thaws:
                raise PermissionDenied("This project is locked, so nothing in it can change. An admin can unlock it.")
            return view(request, member, **arguments)

        return guarded

    return decorate


for_members = _for(lambda member: True)
for_leads = _for(lambda member: member.is_lead, "Only a lead of this project can do that.")
for_admins = _for(lambda member: member.is_admin, ADMINS_ONLY)
for_leads_and_admins = _for(
    lambda member: member.is_lead or member.is_admin, "Only a lead or an admin of this project can do that."
)
for_admins_even_if_archived = _for(lambda member: member.is_admin, ADMINS_ONLY, thaws=True)


def for_site_admins(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not signed_in(request).is_site_admin:
            raise PermissionDenied("Only a site admin can do that.")
        return view(request, **arguments)

    return guarded


def page(request: HttpRequest, member: Member, template: str, **context: Any) -> HttpResponse:
    return render(request, template, {"member": member, "project": member.project, **context})
