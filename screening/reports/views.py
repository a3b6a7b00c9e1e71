import io

from django.db.models import Q
from django.http import FileResponse, HttpRequest, HttpResponse

from screening.duplicates.judging import shown_pairs
from screening.figures import figure_response
from screening.models import Member, Pair, Upload
from screening.projects.access import for_leads, for_members, page
from screening.reports.counting import flow_of
from screening.reports.diagram import flow_diagram
from screening.reports.report import report
from screening.reports.word import word_file


@for_members
def show(request: HttpRequest, member: Member) -> HttpResponse:
    imported = member.project.uploads.filter(state=Upload.State.IMPORTED, earlier=False)
    unnamed = imported.filter(Q(source="") | Q(searched_on=None)).count()
    unsure = shown_pairs(member.project, Pair.State.UNSURE).count()
    return page(request, member, "reports/page.html", sections=report(member), unnamed=unnamed, unsure=unsure)


@for_leads
def word(request: HttpRequest, member: Member) -> FileResponse:
    content = word_file(member.project.title, report(member))
    return FileResponse(io.BytesIO(content), as_attachment=True, filename="report.docx")


@for_members
def diagram(request: HttpRequest, member: Member, extension: str) -> HttpResponse:
    return figure_response(request, lambda: flow_diagram(flow_of(member.project)), "prisma-flow", extension)
