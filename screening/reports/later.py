"""What the steps after screening add to the report. The settings name their functions, as imports run one way."""

from collections.abc import Callable

from django.conf import settings
from django.utils.module_loading import import_string

from screening.models import Member, Project
from screening.reports.parts import Section


def later_sections(member: Member) -> list[Section]:
    sections: Callable[[Member], list[Section]] = import_string(settings.LATER_REPORT_SECTIONS)
    return sections(member)


def added_studies(project: Project) -> list[list[str]]:
    """Each study that no search found, as the citations of its reports."""
    studies: Callable[[Project], list[list[str]]] = import_string(settings.ADDED_STUDIES)
    return studies(project)
