"""Invented full texts for some of the demo's records, taken through to a forest plot."""

import random
import uuid
from collections.abc import Callable

from django.core.files.base import ContentFile

from extraction.models import Item, Outcome
from extraction.outcomes.protocol import items, protocol_of
from extraction.results.entering import enter
from extraction.results.standing import results
from extraction.runs.plans import read
from extraction.studies.listing import trials
from screening.models import Member, Record, Stage
from screening.queue.deciding import decide
from screening.texts.files import receive

ARTICLE = """{title}

This trial and all of its numbers are invented.

Methods

We randomised {total} adults who were waiting for elective surgery to music (n = {n1}) or usual care (n = {n2}).
Anxiety was scored from 20 to 80 on arrival, and again before the operation.

Results

{results}

Discussion

Music was easy to offer, and no harm was reported.
"""
TABLE = """Table 1. Outcomes

| Outcome | Music (n = {n1}) | Usual care (n = {n2}) |
| Age, years, mean (SD) | 58.2 (11.4) | 57.6 (12.0) |
| Anxiety score, {spread} | {anxiety1} | {anxiety2} |
| Need for a sedative, n (%) | {events1} ({percent1:.1f}) | {events2} ({percent2:.1f}) |"""
PROSE = """The mean anxiety score was {mean1:.1f} (SD {sd1:.1f}) with music and {mean2:.1f} (SD {sd2:.1f}) with usual
care. The need for a sedative is shown in Figure 2.

Figure 2. Need for a sedative in each group."""
# How each trial prints its results, its setting, and its risk of bias in each domain.
TRIALS = [
    ("SD", "Day surgery", "low low low some low some"),
    ("SE", "Inpatients", "low low low low low low"),
    ("prose", "Day surgery", "some low low some some some"),
    ("SD", "Inpatients", "low some high some low high"),
    ("median", "Day surgery", "some low low some low some"),
    ("SD", "Inpatients", "low low low some low some"),
]


def add(member: Member, work: Callable[[], None]) -> None:
    """`work` does the waiting jobs. One outcome is confirmed, and the other is left as a draft to check."""
    project, chance = member.project, random.Random(0)
    records = Record.objects.sought(project).order_by("pk")[: len(TRIALS)]
    for record, (layout, _, _) in zip(records, TRIALS, strict=False):
        text = _article(record.title, layout, chance)
        receive(member, ContentFile(text.encode(), name=f"invented-trial-{record.pk}.txt"), record.pk)
        decide(member, token=uuid.uuid4(), record=record.pk, choice="include", stage=Stage.TEXT)
    protocol_of(project)
    setting = project.items.get(label="Setting")
    comparison = {"intervention": "Music", "comparator": "Usual care", "better": Outcome.Better.LOWER}
    sedative = project.outcomes.create(name="Need for a sedative", type=Outcome.Type.BINARY, **comparison)
    anxiety = project.outcomes.create(name="Anxiety score", type=Outcome.Type.CONTINUOUS, **comparison)
    work()
    for outcome in (sedative, anxiety):
        read(outcome)
    work()
    studies = sorted(trials(project), key=lambda trial: trial.records[0].pk)
    for result in results(sedative, studies):
        if result.state == "verified":
            enter(member, result, result.figures)
        elif result.state == "missing":
            enter(member, result, {}, note="It is only in a figure.")
    for trial, (_, place, risks) in zip(studies, TRIALS, strict=False):
        answers = [(setting, place), *zip(items(project, Item.Kind.DOMAIN), risks.split(), strict=True)]
        for item, value in answers:
            item.details.create(report=trial.report(), author=member.user, value=value)


def _article(title: str, layout: str, chance: random.Random) -> str:
    size, said = chance.randint(30, 120), dict[str, object]()
    sizes = size, size + chance.choice([-3, -2, 2, 3])
    for arm, (n, level, risk) in enumerate(zip(sizes, (37, 43), (0.18, 0.3), strict=True), 1):
        mean, sd = chance.gauss(level, 2), chance.uniform(8, 12)
        events = sum(chance.random() < risk for _ in range(n))
        spread = {"SE": f"{sd / n**0.5:.2f}", "median": f"{mean - 7:.0f} to {mean + 8:.0f}"}.get(layout, f"{sd:.1f}")
        numbers = {"n": n, "mean": mean, "sd": sd, "events": events, "percent": 100 * events / n}
        said |= {f"{name}{arm}": value for name, value in (numbers | {"anxiety": f"{mean:.1f} ({spread})"}).items()}
    said["spread"] = "median (IQR)" if layout == "median" else f"mean ({layout})"
    found = (PROSE if layout == "prose" else TABLE).format(**said)
    return ARTICLE.format(title=title, total=sum(sizes), results=found, **said)
