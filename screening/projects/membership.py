"""Changing a member's roles, and removing one."""

from django.db import transaction
from django.utils import timezone

from screening.locks import lock_project
from screening.models import Member, Mode, Project, Stage
from screening.projects.changes import log
from screening.projects.modes import set_mode
from screening.queue.deciding import withdraw
from screening.templatetags.figures import counted
from screening.validation import Refused


def has_two(project: Project) -> bool:
    return project.members.filter(user__is_active=True).count() >= 2


@transaction.atomic
def set_roles(member: Member, subject: Member, *, is_admin: bool, is_lead: bool) -> str:
    """Returns what was done, in words. Raises Refused."""
    _check_roles(subject, is_admin=is_admin, is_lead=is_lead)
    revoked = "" if is_admin else _revoke_invitations(member, subject)
    subject.is_admin, subject.is_lead = is_admin, is_lead
    subject.save()
    log(member, text := f"Made {subject.user} {subject.roles}.{revoked}")
    return text


@transaction.atomic
def remove(member: Member, subject: Member, *, withdraw_votes: bool) -> str:
    """Returns what was done, in words. Raises Refused."""
    project = member.project
    if withdraw_votes and not member.is_lead:
        raise Refused("Only a lead can withdraw someone's votes.")
    lock_project(project)
    _check_roles(subject, is_admin=False, is_lead=False)
    project.holds.filter(reviewer=subject.user).delete()
    subject.delete()
    text = f"Removed {subject.user}. Their decisions stand."
    if withdraw_votes:
        count = withdraw(member, project.decisions.filter(reviewer=subject.user, imported=False))
        project.bulks.filter(actor=subject.user, tag=None).update(undone=True)
        text = f"Removed {subject.user}, and withdrew their {counted(count, 'decision')}."
    text += _revoke_invitations(member, subject)
    log(member, text)
    return " ".join([text, *carry_on_alone(member)])


def carry_on_alone(member: Member) -> list[str]:
    """So that nothing waits for a second vote that no one can cast. Returns what was done, in words."""
    project = member.project
    stranded = [stage for stage in Stage if project.mode_of(stage) == Mode.DUAL and not has_two(project)]
    for stage in stranded:
        set_mode(member, stage, Mode.SINGLE)
    return [f"With one reviewer left, one vote now settles a {stage.label.lower()}." for stage in stranded]


def _revoke_invitations(member: Member, subject: Member) -> str:
    """An admin who loses the role against their will could come back by a link that they have kept."""
    invitations = member.project.invitations.filter(expires_at__gt=timezone.now())
    if subject.is_admin and subject.user_id != member.user_id and invitations.delete()[0]:
        return " The open invitations are revoked, since they may hold the links."
    return ""


def _check_roles(subject: Member, *, is_admin: bool, is_lead: bool) -> None:
    others = [each for each in subject.project.members.select_for_update().select_related("user") if each != subject]
    able = [each for each in others if each.user.is_active]
    if not (is_admin or any(each.is_admin for each in able)) or not (is_lead or any(each.is_lead for each in able)):
        raise Refused("A project needs at least one admin and one lead. Give the role to someone else first.")
