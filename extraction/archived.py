"""How each of extraction's models goes into a project archive."""

from typing import Annotated, Any

from pydantic import Field

from extraction import models
from extraction.results.figures import Figure
from extraction.results.standing import results
from extraction.studies.listing import trials
from screening import archived
from screening.archive.shapes import id_of
from screening.archive.tables import Model, Table
from screening.documents.document import Document
from screening.models import FullText, Member
from screening.templatetags.figures import counted

EntryId: Any = id_of(models.Entry)
Values = dict[Annotated[str, Field(pattern="^(events|mean|sd|n)[1-5]$")], Figure]
TEXTS = next(table for table in archived.TABLES if table.model is FullText)

TABLES = [
    Table(models.Protocol),
    Table(models.Item),
    Table(models.Outcome),
    Table(models.Report),
    Table(models.Article, shapes={"content": Document}, mend=TEXTS.mend),
    Table(models.Detail, "report__project"),
    Table(
        models.Proposal,
        "outcome__project",
        shapes={
            **archived.SPENDING,
            "agent": archived.Agent,
            "values": Values,
            "alternatives": list[tuple[str, Values]],
        },
    ),
    Table(models.Entry, "outcome__project", shapes={"values": Values, "overrules": list[EntryId]}),
]

LEFT_OUT: dict[Model, str] = {}


def obstacle(member: Member) -> str:
    """Why the archive must wait; blank if it need not."""
    studies = trials(member.project)
    found = (each for outcome in member.project.outcomes.filter(hidden=False) for each in results(outcome, studies))
    if blind := sum(not set(each.standing) <= set(each.seen_by(member)) for each in found):
        return (
            f"The archive would reveal extractions that are still blind, on {counted(blind, 'result')}. "
            "It can be made once they are settled."
        )
    return ""
