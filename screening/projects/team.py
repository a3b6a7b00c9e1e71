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
from screening.models import Invitation, Member, Mode, Stage, User
from screening.projects import membership
from screening.projects.access import for_admins, for_leads, for_members, page
from screening.projects.agreement import agreements
from screening.projects.changes import log
from screening.projects.forms import InvitationForm, ModesForm, RolesForm
from screening.projects.modes import set_mode
from screening.projects.workload import workload
from screening.queue.blinding import is_blind
from screening.validation import Refused, cleaned

LIFETIME = timedelta(days=14)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _team_page(request: HttpRequest, member: Member, form: InvitationForm, link: str = "") -> HttpResponse:
    modes = {stage.value: member.project.mode_of(stage) for stage in Stage}
    return page(
        request,
        member,
        "projects/team.html",
        form=form,
        modes=ModesForm(initial=modes),
        short_handed=Mode.DUAL in modes.values() and not membership.has_two(member.project),
        stages=[(workload(member, stage), agreements(member, stage), is_blind(member, stage)) for stage in Stage],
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
    log(member, f"Invited {invitation} as {invitation.roles}.")
    link = request.build_absolute_uri(settings.PUBLIC_URL + reverse("join", args=[token]))
    request.session[f"invitation-{member.pk}"] = link
    return redirect("team", member.project_id)


@require_POST
@for_admins
def revoke(request: HttpRequest, member: Member, invitation_id: int) -> HttpResponse:
    for invitation in member.project.invitations.filter(pk=invitation_id):
        log(member, f"Revoked the invitation for {invitation}.")
        invitation.delete()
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
    subject = get_object_or_404(member.project.members.select_related("user"), pk=member_id)
    try:
        if "remove" in request.POST:
            text = membership.remove(member, subject, withdraw_votes=request.POST["remove"] == "withdraw")
        else:
            text = membership.set_roles(member, subject, **cleaned(RolesForm(request.POST)))
        messages.success(request, text)
    except Refused as error:
        messages.error(request, str(error))
    stays = Member.objects.filter(pk=member.pk).exists()
    return redirect("team", member.project_id) if stays else redirect("projects")


@require_POST
@for_leads
@transaction.atomic
def choose_modes(request: HttpRequest, member: Member) -> HttpResponse:
    for stage, mode in cleaned(ModesForm(request.POST)).items():
        set_mode(member, stage, mode)
    messages.success(request, "Saved.")
    return redirect("team", member.project_id)
