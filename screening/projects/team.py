"""Inviting people to a project, and their roles in it."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from screening.accounts.forms import AccountForm
from screening.models import Invitation, Member, User
from screening.projects.access import for_admins, for_members, page
from screening.projects.changes import log
from screening.projects.forms import InvitationForm, RolesForm

LIFETIME = timedelta(days=14)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _team_page(request: HttpRequest, member: Member, form: InvitationForm, link: str = "") -> HttpResponse:
    return page(
        request,
        member,
        "projects/team.html",
        form=form,
        link=link,
        local_only=not settings.PUBLIC_URL,
        members=member.project.members.select_related("user").order_by("pk"),
        invitations=member.project.invitations.filter(expires_at__gt=timezone.now()).order_by("pk"),
    )


@for_members
def team(request: HttpRequest, member: Member) -> HttpResponse:
    return _team_page(request, member, InvitationForm(), request.session.pop(f"invitation-{member.pk}", ""))


@require_POST
@for_admins
def invite(request: HttpRequest, member: Member) -> HttpResponse:
    token = secrets.token_urlsafe(24)
    invitation = Invitation(project=member.project, digest=_digest(token), expires_at=timezone.now() + LIFETIME)
    form = InvitationForm(request.POST, instance=invitation)
    if not form.is_valid():
        return _team_page(request, member, form)
    form.save()
    link = request.build_absolute_uri(settings.PUBLIC_URL + reverse("join", args=[token]))
    request.session[f"invitation-{member.pk}"] = link
    return redirect("team", member.project_id)


@require_POST
@for_admins
def revoke(request: HttpRequest, member: Member, invitation_id: int) -> HttpResponse:
    member.project.invitations.filter(pk=invitation_id).delete()
    return redirect("team", member.project_id)


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    valid = Invitation.objects.filter(digest=_digest(token), expires_at__gt=timezone.now())
    invitation = valid.first()
    if invitation is None:
        return render(request, "projects/join_expired.html", status=404)
    user = request.user if isinstance(request.user, User) else None
    if user and invitation.project.members.filter(user=user).exists():
        messages.info(request, "You are a member already. The invitation still works for the person it was made for.")
        return redirect("project", invitation.project_id)
    form = AccountForm(request.POST or None)
    if request.method != "POST" or not (user or form.is_valid()):
        return render(request, "projects/join.html", {"invitation": invitation, "form": form})
    user = user or form.save(commit=False)
    with transaction.atomic():
        if not valid.delete()[0]:  # Someone else used it meanwhile.
            return redirect("join", token)
        user.save()
        member = invitation.project.members.create(user=user, is_admin=invitation.is_admin, is_lead=invitation.is_lead)
        log(member, f"Joined as {member.roles}.")
    login(request, user)
    return redirect("project", invitation.project_id)


@require_POST
@for_admins
def change_member(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    members = member.project.members
    with transaction.atomic():
        subject = get_object_or_404(members.select_for_update(), pk=member_id)
        if "remove" in request.POST:
            member.project.holds.filter(reviewer=subject.user).delete()
            subject.delete()
            text = f"Removed {subject.user}. Their decisions stand."
        else:
            text = f"Made {subject.user} {RolesForm(request.POST, instance=subject).save().roles}."
        log(member, text)
        allowed = members.filter(is_admin=True).exists() and members.filter(is_lead=True).exists()
        transaction.set_rollback(not allowed)
    if allowed:
        messages.success(request, text)
    else:
        messages.error(request, "A project needs at least one admin and one lead. Give the role to someone else first.")
    return redirect("team", member.project_id) if members.filter(pk=member.pk).exists() else redirect("projects")
