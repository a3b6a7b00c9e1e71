"""Everything that people entered, as CSV. It includes the work on studies and outcomes that no longer count."""

from collections.abc import Iterable, Iterator

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from extraction.models import Detail
from extraction.results.standing import results
from extraction.studies.details import in_words
from extraction.studies.listing import Trial, set_aside, trials
from screening.models import Member, Project
from screening.projects.access import for_members
from screening.references.writing import csv_line

ENTRY_COLUMNS = ["study", "included", "comparison", "outcome", "entry", "by", "at", "stands", "note"]
FIGURE_COLUMNS = ["field", "number", "working", "estimated", "quote"]


@for_members
def entries(request: HttpRequest, member: Member) -> HttpResponse:
    return _csv("extracted-numbers.csv", [[*ENTRY_COLUMNS, *FIGURE_COLUMNS], *_entries(member)])


@for_members
def studies(request: HttpRequest, member: Member) -> HttpResponse:
    names = {report.pk: (name, counts) for trial, name, counts in _all(member.project) for report in trial.reports}
    rows = [
        [*names[each.report_id], each.item.label, in_words(each), each.note, str(each.author), str(each.created_at)]
        for each in Detail.objects.filter(report__in=names).select_related("item", "author")
    ]
    return _csv("study-details.csv", [["study", "included", "item", "value", "support", "by", "at"], *rows])


def _all(project: Project) -> list[tuple[Trial, str, str]]:
    present = trials(project)
    aside = [(Trial(project, reports=[each]), str(each), "no") for each in set_aside(project, present)]
    return [*((each, str(each), "yes") for each in present), *aside]


def _entries(member: Member) -> Iterator[list[str]]:
    """A row for each number."""
    everything = _all(member.project)
    names = {trial.key: (name, counts) for trial, name, counts in everything}
    for outcome in member.project.outcomes.all():
        for result in results(outcome, [trial for trial, _, _ in everything]):
            for entry in result.seen_by(member):
                about = [*names[result.trial.key], outcome.comparison, str(outcome), str(entry.pk), str(entry.author)]
                about += [str(entry.created_at), _yes(entry in result.standing), entry.note]
                if not entry.values:
                    yield [*about, *[""] * len(FIGURE_COLUMNS)]
                for name, each in entry.figures.items():
                    yield [*about, name, str(each), each.working, _yes(each.estimated), each.quote]


def _yes(fact: bool) -> str:
    return "yes" if fact else "no"


def _csv(name: str, rows: Iterable[list[str]]) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse("\ufeff" + "".join(map(csv_line, rows)), "text/csv; charset=utf-8", headers=headers)
