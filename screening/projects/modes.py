"""Changing who screens a stage."""

from django.db import transaction
from django.db.models import Count

from screening.locks import lock_project
from screening.models import Decision, Member, Mode, Project, Record, Stage, Status
from screening.models.records import STATUS_FIELD
from screening.projects.changes import change_rules
from screening.queue.settling import KEPT, settle
from screening.recall.finishing import reopen


@transaction.atomic
def set_mode(member: Member, stage: str, mode: str) -> None:
    """Votes keep the mode that they were cast under, so going back to it asks for their second again."""
    project = member.project
    lock_project(project)
    if Project.objects.get(pk=project.pk).mode_of(stage) == mode:
        return
    fields = {"text_mode": mode} if stage == Stage.TEXT else {"mode": mode, "second_votes_only": False}
    change_rules(member, f"Set who screens each {Stage(stage).label.lower()} to: {Mode(mode).label}.", **fields)
    waiting = Record.objects.imported(project).filter(
        **{f"{STATUS_FIELD[stage]}__in": [Status.PENDING, Status.CONFLICT]}
    )
    affected = set(waiting.values_list("pk", flat=True))
    if mode != Mode.SINGLE:
        # Two people's votes stand under any mode, unless a ruling has set them aside.
        made = project.decisions.not_undone().filter(stage=stage).exclude(choice=Decision.Choice.UNRETRIEVED)
        voters = made.filter(mode=mode).values(kept=KEPT).annotate(count=Count("reviewer", distinct=True))
        affected.update(voters.filter(count=1).values_list("kept", flat=True))
        affected.update(made.exclude(overrules=[]).values_list(KEPT, flat=True))
    if settle(affected):
        reopen(project, member.user, "some records need a second vote again")
