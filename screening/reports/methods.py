"""A methods section, written from the decisions that were made rather than from today's settings."""

from collections import Counter
from importlib.metadata import version

from django.db.models import Count, Q

from screening.models import Answer, Decision, Finish, Member, Mode, Pair, Project, Stage, Status, Upload
from screening.projects.agreement import agreements
from screening.projects.progress import tally
from screening.queue.settling import KEPT
from screening.reports.flow import Flow
from screening.reports.parts import Paragraph, Part
from screening.reports.text import day, listed
from screening.templatetags.figures import counted, percent

TOOL = f"Recallibrate {version('recallibrate')}"


def methods(member: Member, flow: Flow, finish: Finish | None) -> list[Part]:
    project = member.project
    scores = Answer.objects.filter(run__project=project).exclude(probability=None)
    with_llm = scores.filter(created_at__lt=finish.created_at).exists() if finish else scores.exists()
    screening = [
        f"Titles and abstracts were screened in {TOOL}, which ranked the records with a model that learned from each "
        f"decision{', and with the scores of a large language model (LLM)' if with_llm else ''}.",
        *_who_decided(member, Stage.ABSTRACT, "record"),
        finish.statement if finish else "Screening is not finished, so the AI has excluded nothing.",
    ]
    if finish and finish.explanation:
        screening.append(f"The reason for ending early was: “{finish.explanation}”")
    if finish and (later := tally(project).exclude - finish.evidence["exclude"]) > 0:
        screening.append(f"Afterwards, people excluded {later:,} more.")
    paragraphs = [_searches(project, flow), screening, _full_text(member, flow)]
    return [Paragraph(" ".join(sentences)) for sentences in paragraphs if sentences]


def _searches(project: Project, flow: Flow) -> list[str]:
    if not flow.sources:
        return []
    uploads = project.uploads.filter(state=Upload.State.IMPORTED, earlier=False).exclude(searched_on=None)
    last = {upload.source or upload.name: upload.searched_on for upload in uploads.order_by("searched_on")}
    sources = listed(
        f"{name} ({count:,}" + (f"; last searched {day(searched)})" if (searched := last.get(name)) else ")")
        for name, count in flow.sources
    )
    sentences = [f"The {'updated ' * flow.updated}searches found {counted(flow.identified, 'record')}, in {sources}."]
    if flow.duplicates:
        judged = project.pairs.filter(state=Pair.State.MERGED).exclude(judge=None).count()
        by_people = f"; people confirmed {counted(judged, 'pair')}" if judged else ""
        known = ", counting records that the previous version already had" * flow.updated
        sentences.append(f"Software removed {counted(flow.duplicates, 'duplicate')}{known}{by_people}.")
    return sentences


def _full_text(member: Member, flow: Flow) -> list[str]:
    done = flow.assessed - flow.awaiting_assessment
    if not done and not flow.not_retrieved:
        return []
    return [
        f"Of {counted(flow.sought, 'report')} sought, {flow.not_retrieved:,} could not be retrieved and {done:,} "
        f"{_were(done)} assessed in full text.",
        *_who_decided(member, Stage.TEXT, "report"),
        f"The review includes {flow.total_studies:,} {'study' if flow.total_studies == 1 else 'studies'}, "
        f"in {counted(flow.total_reports, 'report')}.",
    ]


def _who_decided(member: Member, stage: str, noun: str) -> list[str]:
    ways, ruled = _ways(member.project, stage)
    if not ways:
        return []
    sentences = [f"{listed(f'{counted(count, noun)} {_were(count)} {way}' for way, count in ways.most_common())}."]
    if ruled:
        sentences.append(f"A lead reviewer ruled on {counted(ruled, noun)}, having seen the votes.")
    pairs = [
        f"{percent(each.share)} between {each.one} and {each.other or 'the AI'} ({counted(each.records, noun)}"
        + (")" if each.kappa is None else f", Cohen's κ {each.kappa:.2f})")
        for each in agreements(member, stage)
        if each.other or member.project.mode_of(stage) == Mode.AI
    ]
    return [*sentences, f"Agreement of first votes was {listed(pairs)}."] if pairs else sentences


def _ways(project: Project, stage: str) -> tuple[Counter[str], int]:
    """How many records were decided in each way, and how many a lead ruled on."""
    made = project.decisions.not_undone().filter(stage=stage, record__upload__state=Upload.State.IMPORTED)
    made = made.exclude(choice=Decision.Choice.UNRETRIEVED)
    if stage == Stage.TEXT:
        made = made.exclude(record__status__in=[Status.UNREAD, Status.EXCLUDE])
    own = Q(imported=False, bulk=None)
    rows = made.values(kept=KEPT).annotate(
        blind=Count("reviewer", distinct=True, filter=own & Q(mode=Mode.DUAL, overrules=[])),
        with_ai=Count("pk", filter=own & Q(mode=Mode.AI) & ~Q(ai_vote="")),
        people=Count("reviewer", distinct=True, filter=own),
        in_bulk=Count("bulk"),
        rulings=Count("pk", filter=~Q(overrules=[])),
    )
    ways, ruled = Counter[str](), 0
    for (*facts, rulings), count in Counter(
        rows.values_list("blind", "with_ai", "people", "in_bulk", "rulings")
    ).items():
        ways[_way(*facts)] += count
        ruled += count * bool(rulings)
    return ways, ruled


def _way(blind: int, with_ai: int, people: int, in_bulk: int) -> str:
    if blind > 1:
        return "read by two reviewers independently"
    if with_ai:
        return "read by one reviewer, with the AI as an independent second"
    if people:
        return "read by one reviewer" if people == 1 else "read by more than one reviewer, not independently"
    return "decided in a bulk action" if in_bulk else "decided in another tool"


def _were(count: int) -> str:
    return "was" if count == 1 else "were"
