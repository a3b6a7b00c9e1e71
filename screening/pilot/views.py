from difflib import ndiff

from django.http import HttpRequest, HttpResponse

from screening.ai.views import run_context
from screening.models import Criteria, Member, Record, Run
from screening.pilot.projection import projections
from screening.pilot.sample import pilot_ids
from screening.pilot.versions import version_of
from screening.projects.access import for_leads, page
from screening.projects.progress import pace, tally

USUAL_SIZE = 50
VERSIONS_SHOWN = 20


@for_leads
def pilot(request: HttpRequest, member: Member) -> HttpResponse:
    project, ids = member.project, pilot_ids(member.project)
    runs = project.runs.select_related("criteria").order_by("-started_at")[:VERSIONS_SHOWN]
    versions = [each for run in runs if (each := version_of(run, ids)).cases]
    shown = next((each for each in versions if str(each.run.pk) == request.GET.get("run")), None)
    shown = shown or next(iter(versions), None)
    numbers = {pk: at for at, pk in enumerate(project.criteria_versions.order_by("pk").values_list("pk", flat=True), 1)}
    total = tally(project).total
    context = run_context(member, pilot=True, count=len(ids) or min(USUAL_SIZE, total) or 1, mode=Run.Mode.PANEL)
    if shown:
        earlier = next((each.run.criteria for each in versions[versions.index(shown) + 1 :]), shown.run.criteria)
        complete = len(shown.cases) == len(ids) > 1 and shown.run.state != Run.State.RUNNING
        context |= {
            "changes": _changes(earlier, shown.run.criteria),
            "projections": projections(shown, total) if complete else [],
        }
    return page(
        request,
        member,
        "pilot/page.html",
        **context,
        size=len(ids),
        read=len(set(ids).intersection(Record.objects.of(project).not_unread().values_list("pk", flat=True))),
        total=total,
        pace=pace(project),
        shown=shown,
        versions=[(numbers[each.run.criteria_id], each) for each in versions],
    )


def _changes(earlier: Criteria, later: Criteria) -> list[tuple[bool, str]]:
    """Each line that was added (True) or removed."""

    def lines(criteria: Criteria) -> list[str]:
        parts = zip(("Question", "Include", "Exclude"), criteria.texts, strict=True)
        return [f"{name}: {line.strip()}" for name, text in parts for line in text.splitlines() if line.strip()]

    return [(line[0] == "+", line[2:]) for line in ndiff(lines(earlier), lines(later)) if line[0] in "+-"]
