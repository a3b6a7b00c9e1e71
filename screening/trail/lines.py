"""The trail as rows of text."""

import heapq
from collections.abc import Iterator

from django.db.models import Case, Q, QuerySet, When
from django.db.models.functions import Coalesce
from django.db.models.lookups import In

from screening.models import Decision, Member
from screening.models.records import STATUS_FIELD
from screening.queue.blinding import OPEN, statuses_seen_as, visible
from screening.queue.entries import Entry

COLUMNS = (
    "time",
    "who",
    "kind",
    "text",
    "id",
    "record",
    "title",
    "stage",
    "mode",
    "choice",
    "reason",
    "note",
    "ai_vote",
    "probability",
    "lane",
    "seconds",
    "undoes",
    "overrules",
    "bulk",
)
Line = dict[str, str]


def lines(member: Member) -> Iterator[Line]:
    """All that the member may see, oldest first. Columns that do not apply are left out."""
    project = member.project
    events = (
        {"time": each.created_at.isoformat(), "who": each.actor.name, "kind": "change", "text": each.text}
        for each in project.events.select_related("actor").order_by("pk").iterator()
    )
    criteria = (
        {
            "time": each.created_at.isoformat(),
            "who": each.author.name,
            "kind": "criteria",
            "text": "Question:\n{}\n\nInclude:\n{}\n\nExclude:\n{}".format(*each.texts),
        }
        for each in project.criteria_versions.select_related("author").order_by("pk")
    )
    decisions = map(_decision_line, with_titles(member).order_by("pk").iterator())
    return heapq.merge(events, criteria, decisions, key=lambda line: line["time"])


def with_titles(member: Member) -> QuerySet[Decision]:
    """Each is `closed` unless its record awaits a vote, which the AI's view of it could sway."""
    own = [field.name for field in Decision._meta.concrete_fields]
    decisions = visible(member).select_related("reviewer", "record").only(*own, "reviewer__name", "record__title")
    awaiting = [
        When(In(kept, statuses_seen_as(member, stage, OPEN)) & Q(stage=stage), then=False)
        for stage, field in STATUS_FIELD.items()
        for kept in [Coalesce(f"record__duplicate_of__{field}", f"record__{field}")]
    ]
    return decisions.annotate(closed=Case(*awaiting, default=True))


def _decision_line(decision: Decision) -> Line:
    line: dict[str, object] = {
        "time": decision.created_at.isoformat(),
        "who": decision.author,
        "kind": "undo" if decision.undoes_id else "ruling" if decision.overrules else "vote",
        "id": decision.pk,
        "record": decision.record_id,
        "title": decision.record.title,
        "stage": decision.stage,
        "undoes": decision.undoes_id,
    }
    if not decision.undoes_id:
        line |= {name: getattr(decision, name) for name in ("mode", "choice", "reason", "note", "ai_vote", "seconds")}
        line |= {"overrules": " ".join(map(str, decision.overrules)), "bulk": decision.bulk_id}
    if decision.entry:
        entry = Entry(*decision.entry)
        line |= {"lane": entry.lane, "probability": entry.probability and f"{entry.probability:.5f}"}
    if not decision.closed:  # type: ignore[attr-defined]
        line |= {"ai_vote": None, "lane": None, "probability": None}
    return {name: str(value) for name, value in line.items() if value is not None}
