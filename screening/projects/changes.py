"""Creating a project and changing how it is screened."""

from typing import Any

from django.db import transaction

from screening.jobs.requests import request_refit
from screening.models import Criteria, Event, Member, Project, User
from screening.queue.highlights import suggest_terms

CARD_FIELDS = {
    "title": "the title",
    "reasons": "the exclusion reasons",
    "include_terms": "the signs of an include",
    "exclude_terms": "the signs of an exclude",
}


def log(member: Member, text: str) -> None:
    Event.objects.create(project=member.project, actor=member.user, text=text)


@transaction.atomic
def create_project(*, owner: User, title: str, question: str, inclusion: str = "", exclusion: str = "") -> Member:
    project = Project.objects.create(title=title, include_terms=suggest_terms(question))
    Criteria.objects.create(project=project, author=owner, question=question, inclusion=inclusion, exclusion=exclusion)
    member = Member.objects.create(project=project, user=owner, is_admin=True, is_lead=True)
    log(member, "Created the project.")
    return member


@transaction.atomic
def revise_criteria(member: Member, *, question: str, inclusion: str, exclusion: str) -> None:
    project = member.project
    if (question, inclusion, exclusion) != project.criteria.texts:
        project.criteria_versions.create(
            author=member.user, question=question, inclusion=inclusion, exclusion=exclusion
        )
        log(member, f"Changed the criteria. They are now at version {project.criteria_versions.count()}.")
        request_refit(project)


@transaction.atomic
def revise_card(member: Member, **fields: str | list[str]) -> None:
    """Change what only people see. Decisions keep the reasons that they were given."""
    for name, value in fields.items():
        if value != getattr(member.project, name):
            Project.objects.filter(pk=member.project_id).update(**{name: value})
            log(
                member,
                f"Set {CARD_FIELDS[name]} to: {(value if isinstance(value, str) else '; '.join(value)) or 'none'}.",
            )


@transaction.atomic
def change_rules(member: Member, text: str, **fields: Any) -> None:
    """Change project fields that the queue depends on, and say so in the history."""
    Project.objects.filter(pk=member.project_id).update(**fields)
    member.project.refresh_from_db()
    log(member, text)
    request_refit(member.project)
