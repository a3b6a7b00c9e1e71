"""The site admin's page of everyone who has an account."""

from django.contrib import messages
from django.contrib.auth import SESSION_KEY, logout
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from screening.accounts import links
from screening.models import Invitation, Member, Token, User
from screening.projects.access import for_site_admins, signed_in
from screening.projects.membership import carry_on_alone

CHANGES = {
    "promote": ({"is_site_admin": True}, "is now a site admin."),
    "demote": ({"is_site_admin": False}, "is no longer a site admin."),
    "deactivate": ({"is_active": False}, "is signed out everywhere, and cannot sign in. Their decisions stand."),
    "reactivate": ({"is_active": True}, "can sign in again."),
}


@for_site_admins
def people(request: HttpRequest) -> HttpResponse:
    everyone = _accounts().annotate(project_count=Count("memberships")).order_by("-is_active", "name", "pk")
    return render(request, "accounts/people.html", {"people": everyone, "reset": request.session.pop("reset", None)})


@require_POST
@for_site_admins
def make_reset_link(request: HttpRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id, is_active=True)
    request.session["reset"] = {"name": person.name, "link": links.site_address(request) + links.reset_path(person)}
    return redirect("people")


@require_POST
@for_site_admins
@transaction.atomic
def change(request: HttpRequest, user_id: int) -> HttpResponse:
    if request.POST.get("change") not in CHANGES:
        return HttpResponseBadRequest()
    values, outcome = CHANGES[request.POST["change"]]
    # Locked, or two admins could each remove the other at once.
    admins = list(User.objects.filter(is_site_admin=True, is_active=True).order_by("pk").select_for_update())
    person = get_object_or_404(_accounts(), pk=user_id)
    if admins == [person] and False in values.values():
        messages.error(request, "The site needs at least one admin. Give the role to someone else first.")
        return redirect("people")
    User.objects.filter(pk=person.pk).update(**values)
    admin = signed_in(request)
    onward = "projects" if person == admin else "people"
    if values == {"is_active": False} and person == admin:
        logout(request)
    messages.success(request, f"{person} {outcome}")
    if values == {"is_active": False}:
        for consequence in _shut_out(person, admin):
            messages.warning(request, consequence)
    return redirect(onward)


def _accounts() -> QuerySet[User]:
    """An archive's stand-ins only give names to its votes, and no one may become one."""
    return User.objects.exclude(is_active=False, email__startswith="stand-in-", email__endswith=".invalid")


def _shut_out(person: User, admin: User) -> list[str]:
    """Close their ways back in, and say what that costs others."""
    # Django refuses an inactive person's sessions, but would honour them again after a reactivation.
    sessions = Session.objects.filter(expire_date__gt=timezone.now())
    theirs = [each.pk for each in sessions.iterator() if each.get_decoded().get(SESSION_KEY) == str(person.pk)]
    sessions.filter(pk__in=theirs).delete()
    Token.objects.filter(user=person).delete()
    consequences = []
    managed = person.memberships.filter(is_admin=True).values("project")
    if Invitation.objects.filter(project__in=managed, expires_at__gt=timezone.now()).delete()[0]:
        consequences.append("The open invitations of their projects are revoked, since they may hold the links.")
    cared_for = Member.objects.filter(is_admin=True, user__is_active=True).values("project")
    if count := managed.exclude(project__in=cared_for).count():
        consequences.append(f"They were the only admin of {count} of their projects, so no one can change those teams.")
    for membership in person.memberships.filter(project__archived=False).select_related("project"):
        membership.project.holds.filter(reviewer=person).delete()
        # The admin may be no member, but the trail must name them.
        if carry_on_alone(Member(project=membership.project, user=admin)):
            consequences.append("A project of theirs has one reviewer left, so one vote now settles a record there.")
    return consequences
