"""Creating a project and changing how it is screened."""

from typing import Any

from django.db import transaction

from screening.jobs.requests import request_refit
from screening.models import Criteria, Event, Member, Project, User
from screening.queue.highlights import suggest_terms


def log(member: Member, text: str) -> None:
    Event.objects.create(project=member.project, actor=member.user, text=text)


@transaction.atomic
def create_project(*, owner: User, title: str, question: str, inclusion: str = "", exclusion: str = "") -> Member:
    project = Project.objects.create(title=title, include_terms=suggest_terms(question))
    Criteria.objects.create(project=project, author=owner, question=question, inclusion=inclusion, exclusion=exclusion)
    return Member.objects.create(project=project, user=owner, is_admin=True, is_lead=True)


@transaction.atomic
def revise_criteria(member: Member, *, question: str, inclusion: str, exclusion: str) -> None:
    project = member.project
    if (question, inclusion, exclusion) != project.criteria.texts:
        project.criteria_versions.create(
            author=member.user, question=question, inclusion=inclusion, exclusion=exclusion
        )
        log(member, "Changed the criteria.")
        request_refit(project)


@transaction.atomic
def change_rules(member: Member, text: str, **fields: Any) -> None:
    """Change project fields that the queue depends on, and say so in the history."""
    Project.objects.filter(pk=member.project_id).update(**fields)
    member.project.refresh_from_db()
    log(member, text)
    request_refit(member.project)
