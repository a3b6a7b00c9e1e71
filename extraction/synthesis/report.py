"""The report's sections on extraction and synthesis."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile
from urllib.parse import urlsplit

from django.db.models import Count, Max, Min
from django.urls import reverse

from extraction.meta import choices, wording
from extraction.meta.egger import FEWEST_TO_TEST
from extraction.meta.traffic_light import CELL, ROW
from extraction.models import Item, Proposal
from extraction.outcomes.protocol import items
from extraction.outcomes.views import by_comparison
from extraction.results.standing import Result
from extraction.studies import details
from extraction.studies.listing import Trial, screened_otherwise, trials
from extraction.synthesis.analysing import Synthesis
from extraction.synthesis.downloads import bias_plot
from extraction.synthesis.tables import omissions, studies_table
from screening.models import Member, Project
from screening.reports.lettering import LINE, MOST_ROWS, NAME_WIDTH, shortened, width
from screening.reports.lists import citation
from screening.reports.parts import Paragraph, Part, Picture, Section, Table, Verbatim
from screening.reports.text import listed, were
from screening.templatetags.figures import counted


def sections(member: Member) -> list[Section]:
    project = member.project
    if not (studies := trials(project)):
        return []
    syntheses = [Synthesis.of(outcome, studies) for outcome in by_comparison(member)]
    found = [
        Section("Data extraction", [*_unincluded(project, studies), *_methods(syntheses), *_disclosure(project)]),
        Section("Characteristics and risk of bias", list(_details(project, studies))),
        *(Section(each.title, list(_analysis(each))) for each in syntheses),
    ]
    return [each for each in found if each.parts]


def added_studies(project: Project) -> list[list[str]]:
    """See screening.reports.later. One that has turned out to be a screened study is that study."""
    if not project.reports.filter(record=None).exists():
        return []
    added = [trial for trial in trials(project) if not trial.records]
    screened = screened_otherwise(project, added)
    return [
        [citation([str(trial)], None, each.title or each.name, "", each.doi) for each in trial.publications]
        or [str(trial)]
        for trial in added
        if trial not in screened
    ]


def _unincluded(project: Project, studies: list[Trial]) -> Iterator[Part]:
    if found := screened_otherwise(project, [trial for trial in studies if not trial.records]):
        yield Paragraph(
            f"DRAFT. Added for extraction, but found by the searches and not included at full text: "
            f"{listed(map(str, found))}. Include each there, or remove it under Extract."
        )


def _methods(syntheses: list[Synthesis]) -> Iterator[Part]:
    if not (results := [result for each in syntheses for result in each.results]):
        return
    ways = Counter(_way(each) for each in results)
    counts = listed(f"{count:,} {were(count)} {way}" for way, count in ways.most_common())
    proposed = sum(bool(each.proposals) for each in results)
    yield Paragraph(
        f"Of {counted(len(results), 'result')}, one for each study and outcome, {counts}. Software read the documents "
        f"for {proposed:,} and proposed what numbers it found, which people could see."
    )


def _way(result: Result) -> str:
    if not result.settled:
        return "not yet settled"
    # After a final entry, everyone has seen the numbers.
    if len({each.author_id for each in takewhile(lambda entry: not entry.final, result.entries)}) > 1:
        return "extracted by two people, blind to each other"
    several = len({each.author_id for each in result.entries}) > 1
    return "extracted by more than one person, without blinding" if several else "extracted by one person"


def _disclosure(project: Project) -> Iterator[Part]:
    answered = Proposal.objects.filter(outcome__project=project, agent__isnull=False).exclude(answered_at=None)
    uses = answered.values_list("agent__model", "agent__base_url", "prompt_version")
    rows = [
        [str(model), urlsplit(url).hostname or "", version, f"{first:%Y-%m-%d} to {last:%Y-%m-%d}", f"{count:,}"]
        for model, url, version, first, last, count in uses.annotate(
            first=Min("answered_at"), last=Max("answered_at"), count=Count("pk")
        ).order_by("first")
    ]
    if rows:
        from llm import extracting  # It brings the openai package, which takes a second to import.

        yield Paragraph("An LLM was asked to copy numbers from the documents. Code checked them against the text.")
        yield Table("LLMs used for extraction", rows, ["Model", "Host", "Prompt", "Dates (UTC)", "Documents read"])
        if any(row[2] == extracting.VERSION for row in rows):
            yield Verbatim(
                f"The prompt {extracting.VERSION}", f"{extracting.INSTRUCTIONS}\n\n{extracting.REQUEST}", folded=True
            )


def _details(project: Project, studies: list[Trial]) -> Iterator[Part]:
    domains = details.domains(project)
    drawn = 0 < len(details.judgements(studies, domains)) <= MOST_ROWS
    characteristics = details.answered(studies, items(project, Item.Kind.CHARACTERISTIC))
    if characteristics:
        yield _by_study("Characteristics of the studies", studies, characteristics)
    if drawn:
        url = reverse("bias-figure", args=[project.pk, "svg"])
        names = max(width(shortened(str(each), NAME_WIDTH)) for each in studies)
        size = 34 + max(names + CELL * len(domains), 226), 55 + ROW * len(studies) + 10 * len(domains)
        yield Picture("Risk of bias, by study and domain", url, partial(bias_plot, project), size)
    if details.answered(studies, domains):
        yield replace(_by_study("The judgements on the risk of bias", studies, domains), folded=drawn)


def _by_study(caption: str, studies: list[Trial], columns: list[Item]) -> Table:
    rows = [[str(trial), *cells] for trial, cells in details.table(studies, columns)]
    return Table(caption, rows, ["Study", *(each.label for each in columns)])


def _analysis(synthesis: Synthesis) -> Iterator[Part]:
    analysis, outcome = synthesis.analysis, synthesis.outcome

    def url(name: str) -> str:
        return reverse("analysis-file", args=[outcome.project_id, outcome.pk, name, "svg"])

    draft = f"{wording.DRAFT}. " * analysis.draft
    tests = "".join(f" {each}." for each in wording.tests(analysis))
    yield Paragraph(f"{draft}{wording.headline(analysis)}. {choices.METHODS[analysis.method]}.{tests}")
    cautions = [wording.prediction(analysis), wording.asymmetry(analysis)] if analysis.pooled else []
    yield Paragraph(" ".join([*cautions, *analysis.notes]))
    if 0 < len(analysis.rows) <= MOST_ROWS:
        lines = len(analysis.rows) + 13 + 4 * len(analysis.subgroups)
        yield Picture(f"Forest plot of {outcome}", url("forest"), synthesis.forest, (600, LINE * lines))
    elif analysis.rows:
        yield studies_table(synthesis)
    if analysis.leave_one_out:
        yield omissions(analysis)
    if analysis.pooled and analysis.study_count > 2:
        few = analysis.study_count < FEWEST_TO_TEST
        yield Picture(f"Funnel plot of {outcome}", url("funnel"), synthesis.funnel, (375, 315), folded=few)
    if analysis.left_out:
        yield Table("Left out", [[each.study.name, each.cause] for each in analysis.left_out], ["Study", "Cause"])
