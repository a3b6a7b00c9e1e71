"""The report to attach to a paper."""

from functools import partial

from django.urls import reverse

from screening.models import Member, Project, Record
from screening.projects.progress import standing_finish
from screening.reports import lists
from screening.reports.counting import flow_of
from screening.reports.diagram import diagram_size, flow_diagram
from screening.reports.disclosure import disclosure
from screening.reports.evidence import recall_evidence, validation
from screening.reports.flow import Flow
from screening.reports.later import added_studies, later_sections
from screening.reports.methods import methods
from screening.reports.parts import Paragraph, Part, Picture, Section, Table, Verbatim
from screening.reports.text import day
from screening.scoring.fits import latest_fit


def report(member: Member) -> list[Section]:
    """Only leads get more than the flow, as the rest tells how people voted."""
    project = member.project
    if not Record.objects.imported(project).exists():
        if not (member.is_lead and added_studies(project)):
            return []
        return [*later_sections(member), Section("Included studies", lists.included(project))]
    flow = flow_of(project)
    if not member.is_lead:
        return [_flow(project, flow)]
    finish, fit = standing_finish(project), latest_fit(project)
    sections = [
        Section("Methods", [*_draft(flow), *methods(member, flow, finish)]),
        _flow(project, flow),
        Section("Eligibility criteria", _criteria(project)),
        Section("Use of AI", disclosure(project)),
    ]
    if fit:
        sections.append(Section("Evidence for recall", recall_evidence(project, fit, finish)))
        sections.append(Section("Validation of the AI", list(validation(project, fit))))
    return [
        *sections,
        *later_sections(member),
        Section("Included studies", lists.included(project)),
        Section("Excluded at full text", lists.excluded(project)),
    ]


def _draft(flow: Flow) -> list[Part]:
    waiting = flow.awaiting_screening + flow.awaiting_retrieval + flow.awaiting_assessment
    return [Paragraph(f"DRAFT: a decision is still to come on {waiting:,} of the records.")] if waiting else []


def _flow(project: Project, flow: Flow) -> Section:
    url = reverse("flow-diagram", args=[project.pk, "svg"])
    picture = Picture("PRISMA 2020 flow diagram", url, partial(flow_diagram, flow), diagram_size(flow))
    counts = Table("The flow diagram's counts", [(name, f"{n:,}") for name, n in flow.rows()], folded=True)
    return Section("Flow of records", [picture, counts])


def _criteria(project: Project) -> list[Part]:
    versions = list(project.criteria_versions.order_by("pk"))
    captions = "Question", "Include", "Exclude"
    parts: list[Part] = [Verbatim(*pair) for pair in zip(captions, versions[-1].texts, strict=True) if pair[1]]
    if len(versions) > 1:
        changed = f"These are the last of {len(versions)} versions, dated {day(versions[-1].created_at)}."
        parts.append(Paragraph(f"{changed} The audit trail holds them all."))
    return parts
