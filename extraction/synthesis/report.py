"""The report's sections on extraction and synthesis."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from urllib.parse import urlsplit

from django.db.models import Count, Max, Min
from django.urls import reverse

from extraction.meta import choices, wording
from extraction.models import Item, Proposal
from extraction.outcomes.protocol import items
from extraction.outcomes.views import by_comparison
from extraction.studies import details
from extraction.studies.listing import Trial, trials
from extraction.synthesis.analysing import Synthesis
from extraction.synthesis.downloads import bias_plot
from extraction.synthesis.tables import omissions, studies_table
from screening.models import Member, Project
from screening.reports.lettering import MOST_ROWS
from screening.reports.parts import Paragraph, Part, Picture, Section, Table, Verbatim
from screening.templatetags.figures import counted


def sections(member: Member) -> list[Section]:
    project = member.project
    if not (studies := trials(project)):
        return []
    syntheses = [Synthesis.of(outcome, studies) for outcome in by_comparison(member)]
    found = [
        Section("Data extraction", [*_methods(studies, syntheses), *_disclosure(project)]),
        Section("Characteristics and risk of bias", list(_details(project, studies))),
        *(Section(each.title, list(_analysis(each))) for each in syntheses),
    ]
    return [each for each in found if each.parts]


def _methods(studies: list[Trial], syntheses: list[Synthesis]) -> Iterator[Part]:
    if results := [result for each in syntheses for result in each.results]:
        settled = [each for each in results if each.settled]
        several = sum(len({entry.author_id for entry in each.entries}) > 1 for each in settled)
        # After a final entry, everyone has seen the numbers.
        blind = (takewhile(lambda entry: not entry.final, each.entries) for each in settled)
        twice = sum(len({entry.author_id for entry in entries}) > 1 for entries in blind)
        proposed = sum(bool(each.proposals) for each in results)
        yield Paragraph(
            f"There are {counted(len(results), 'result')} to extract, one for each study and outcome. Software read "
            f"the documents for {proposed:,} and proposed what numbers it found, which people could see. People have "
            f"settled {len(settled):,}: {twice:,} after two extractions blind to each other, {several - twice:,} by "
            f"more than one person without blinding, and {len(settled) - several:,} by one person."
        )
    if direct := [str(each) for each in studies if not each.records]:
        yield Paragraph(f"Added for extraction without screening, and so not in the flow diagram: {'; '.join(direct)}.")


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
            yield Verbatim(f"The prompt {extracting.VERSION}", f"{extracting.INSTRUCTIONS}\n\n{extracting.REQUEST}")


def _details(project: Project, studies: list[Trial]) -> Iterator[Part]:
    domains = details.domains(project)
    characteristics = list(items(project, Item.Kind.CHARACTERISTIC))
    for caption, columns in (("Characteristics of the studies", characteristics), ("Risk of bias", domains)):
        rows = [[str(trial), *cells] for trial, cells in details.table(studies, columns)]
        if any(any(row[1:]) for row in rows):
            yield Table(caption, rows, ["Study", *(each.label for each in columns)])
    if 0 < len(details.judgements(studies, domains)) <= MOST_ROWS:
        url = reverse("bias-figure", args=[project.pk, "svg"])
        yield Picture("Risk of bias, by study and domain", url, partial(bias_plot, project))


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
        yield Picture(f"Forest plot of {outcome}", url("forest"), synthesis.forest)
    elif analysis.rows:
        yield studies_table(synthesis)
    if analysis.leave_one_out:
        yield omissions(analysis)
    if analysis.pooled and analysis.study_count > 2:
        yield Picture(f"Funnel plot of {outcome}", url("funnel"), synthesis.funnel)
    if analysis.left_out:
        yield Table("Left out", [[each.study.name, each.cause] for each in analysis.left_out], ["Study", "Cause"])
