"""The included studies, and the reports that fell at full text."""

from screening.models import Project, Record, Status
from screening.reports.counting import NO_REASON
from screening.reports.later import added_studies
from screening.reports.parts import Paragraph, Part, Table
from screening.texts.studies import included_studies

CITED = ("authors", "year", "title", "journal", "doi")
AUTHORS_NAMED = 3


def included(project: Project) -> list[Part]:
    cited = {pk: citation(*fields) for pk, *fields in Record.objects.included(project).values_list("pk", *CITED)}
    screened = [[cited[pk] for pk in reports] for reports in included_studies(project)]
    studies = sorted(map("\n".join, screened + added_studies(project)), key=str.casefold)
    rows = [(str(number), reports) for number, reports in enumerate(studies, 1)]
    return [Table("Each study, with its reports", rows, ("Study", "Reports")) if rows else Paragraph("None.")]


def excluded(project: Project) -> list[Part]:
    fallen = Record.objects.sought(project).filter(text_status__in=[Status.EXCLUDE, Status.UNRETRIEVED])
    rows = [
        (citation(*fields), (reason or NO_REASON) if status == Status.EXCLUDE else Status.UNRETRIEVED.label)
        for status, reason, *fields in fallen.values_list("text_status", "text_decision__reason", *CITED)
    ]
    rows.sort(key=lambda row: (row[1], row[0].casefold()))
    return [Table("Reports excluded or not retrieved", rows, ("Report", "Reason")) if rows else Paragraph("None.")]


def citation(authors: list[str], year: int | None, title: str, journal: str, doi: str) -> str:
    names = "; ".join(authors[:AUTHORS_NAMED]) + "; et al" * (len(authors) > AUTHORS_NAMED)
    pieces = [names, title, f"{journal} {year or ''}".strip()]
    sentences = [piece if piece[-1] in ".?!" else f"{piece}." for piece in pieces if piece]
    return " ".join([*sentences, f"doi:{doi}"] if doi else sentences) or "(No title)"
