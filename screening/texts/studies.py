"""Reports of one study. A link on a duplicate counts for the record that stands for it."""

from collections import Counter

from django.db import transaction

from screening.models import Member, Project, Record, Upload
from screening.projects.changes import log
from screening.texts.files import named


def study_numbers(project: Project) -> dict[int, int]:
    """The study of each record that shares one. Any other record is a study of its own."""
    linked = Record.objects.filter(study__in=project.studies.all(), upload__state=Upload.State.IMPORTED)
    studies: dict[int, int] = {}
    joined: dict[int, int] = {}  # Two studies that share a record are one.

    def final(study: int) -> int:
        return final(joined[study]) if study in joined else study

    for kept, pk, study in sorted(linked.values_list("duplicate_of", "pk", "study"), key=lambda row: row[1]):
        if (other := final(studies.setdefault(kept or pk, study))) != final(study):
            joined[final(study)] = other
    studies = {record: final(study) for record, study in studies.items()}
    sizes = Counter(studies.values())
    return {record: study for record, study in studies.items() if sizes[study] > 1}


def included_studies(project: Project) -> list[list[int]]:
    """The ids of each included study's included reports, oldest first."""
    numbers, studies = study_numbers(project), dict[int, list[int]]()
    for pk in Record.objects.included(project).order_by("pk").values_list("pk", flat=True):
        studies.setdefault(numbers.get(pk, -pk), []).append(pk)
    return list(studies.values())


def sister_reports(project: Project, record: int) -> list[int]:
    numbers = study_numbers(project)
    return sorted(pk for pk, study in numbers.items() if study == numbers.get(record) and pk != record)


@transaction.atomic
def link(member: Member, one: int, other: int) -> None:
    """Each brings along the reports that it is linked to already."""
    project = member.project
    reports = {one, other, *sister_reports(project, one), *sister_reports(project, other)}
    Record.objects.with_duplicates(reports).update(study=project.studies.create())
    project.studies.filter(reports=None).delete()
    log(member, f"Linked {named(one)} and {named(other)} as reports of one study.")


@transaction.atomic
def unlink(member: Member, record: int) -> None:
    if Record.objects.with_duplicates([record]).exclude(study=None).update(study=None):
        log(member, f"Made {named(record)} a study of its own.")
