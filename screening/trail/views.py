from collections.abc import Iterator
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from screening.models import Member
from screening.projects.access import for_members, page
from screening.references.writing import csv_line
from screening.trail.lines import COLUMNS, lines, with_titles

PAGE_SIZE = 50
TABS = {"changes": "Settings and runs", "criteria": "Criteria", "decisions": "Decisions", "rulings": "Rulings"}


@for_members
def trail(request: HttpRequest, member: Member) -> HttpResponse:
    show, project = request.GET.get("show", "changes"), member.project
    if show not in TABS:
        raise Http404
    rows: dict[str, QuerySet[Any]] = {
        "changes": project.events.select_related("actor"),
        "criteria": project.criteria_versions.select_related("author"),
        "decisions": with_titles(member),
        "rulings": with_titles(member).exclude(overrules=[]),
    }
    shown = Paginator(rows[show].order_by("-pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    return page(request, member, "trail/page.html", show=show, tabs=TABS, page=shown)


@for_members
def download(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, "audit-trail.csv")}
    return StreamingHttpResponse(_as_csv(member), content_type="text/csv; charset=utf-8", headers=headers)


def _as_csv(member: Member) -> Iterator[str]:
    yield "\ufeff" + csv_line(list(COLUMNS))
    yield from (csv_line([line.get(name, "") for name in COLUMNS]) for line in lines(member))
