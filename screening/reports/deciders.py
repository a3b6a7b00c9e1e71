"""Who decided on the records of a stage, and how well they agreed."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Count, Q

from screening.models import Decision, Member, Mode, Project, Stage, Status, Upload
from screening.projects.agreement import Agreement, agreements
from screening.queue.settling import KEPT
from screening.reports.text import listed, were
from screening.templatetags.figures import counted, percent

NOUNS = {Stage.ABSTRACT: "record", Stage.TEXT: "report"}
BY_TWO = "read by two reviewers independently"
WITH_AI = "read by one reviewer, with the AI as an independent second"


def who_decided(member: Member, stage: Stage) -> list[str]:
    (ways, ruled), noun = _ways(member.project, stage), NOUNS[stage]
    if not ways:
        return []
    counts = listed(f"{count:,} {were(count)} {way}" for way, count in ways.most_common())
    sentences = [
        f"Of the {noun}s decided on, {counts}." if len(ways) > 1 else f"Each {noun} decided on was {min(ways)}."
    ]
    if ruled:
        sentences.append(f"A lead reviewer ruled on {counted(ruled, noun)}, having seen the votes.")
    if BY_TWO in ways or WITH_AI in ways:
        sentences += _agreement(member, stage)
    return sentences


def _agreement(member: Member, stage: Stage) -> Iterator[str]:
    """Pooled, as a pair that shared a few records tells nothing."""
    found = agreements(member, stage)
    with_ai = [each for each in found if not each.other and member.project.mode_of(stage) == Mode.AI]
    for pairs, who in (([each for each in found if each.other], "each other"), (with_ai, "the AI's")):
        if pairs:
            whole = Agreement("", "", sum((each.table for each in pairs), Counter()))
            pooled = f", pooled over {len(pairs):,} pairs" * (len(pairs) > 1)
            kappa = "" if whole.kappa is None else f" (Cohen's κ {whole.kappa:.2f}{pooled})"
            share = f"{percent(whole.share)} of {counted(whole.records, NOUNS[stage])}"
            yield f"Reviewers' first votes agreed with {who} on {share}{kappa}."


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
        return BY_TWO
    if with_ai:
        return WITH_AI
    if people:
        return "read by one reviewer" if people == 1 else "read by more than one reviewer, not independently"
    return "decided in a bulk action" if in_bulk else "decided in another tool"
