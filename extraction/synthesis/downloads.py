from collections.abc import Callable
from functools import partial

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from matplotlib.figure import Figure

from extraction.meta import sheets
from extraction.meta.traffic_light import traffic_light
from extraction.studies import details
from extraction.studies.listing import trials
from extraction.synthesis.views import chosen
from screening.figures import figure_response
from screening.models import Member, Project
from screening.projects.access import for_members

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@for_members
def download(request: HttpRequest, member: Member, outcome_id: int, name: str, extension: str) -> HttpResponse:
    synthesis, form = chosen(request.GET, member, outcome_id)
    if form.errors:
        raise BadRequest(form.errors.as_text())
    stem = "-".join([name, slugify(str(synthesis.outcome))[:60], *["draft"] * synthesis.analysis.draft])
    plots = {"forest": partial(synthesis.forest, narrow="narrow" in request.GET), "funnel": partial(synthesis.funnel)}
    if name in plots:
        return _figure(request, plots[name], stem, extension)
    if name != "data" or extension not in ("csv", "xlsx"):
        raise Http404
    headers = {"Content-Disposition": content_disposition_header(True, f"{stem}.{extension}")}
    if extension == "csv":
        return HttpResponse(sheets.write_csv(synthesis.analysis), "text/csv; charset=utf-8", headers=headers)
    return HttpResponse(sheets.write_xlsx(synthesis.analysis), XLSX, headers=headers)


@for_members
def bias(request: HttpRequest, member: Member, extension: str) -> HttpResponse:
    return _figure(request, partial(bias_plot, member.project), "risk-of-bias", extension)


def bias_plot(project: Project) -> Figure:
    """ValueError if there is nothing to draw, or too much."""
    domains = details.domains(project)
    return traffic_light([each.label for each in domains], details.judgements(trials(project), domains))


def _figure(request: HttpRequest, draw: Callable[[], Figure], name: str, extension: str) -> HttpResponse:
    try:
        return figure_response(request, draw, name, extension)
    except ValueError as error:
        raise Http404(error) from None
