"""The AI's vote, which is stored with each person's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db.models import QuerySet

from screening.models import Assessment, Decision, Project, Record, Stage
from screening.prepared import prepared
from screening.queue.entries import Entry, entries_at
from screening.queue.settling import KEPT
from screening.scoring.fits import latest_fit


def ai_votes(project: Project, stage: str, records: Sequence[int], served: Entry | None = None) -> dict[int, str]:
    """Blank where it has none. Its first vote stands, as it has since learned from the person's."""
    first = dict(_earlier(records, stage))
    if stage == Stage.TEXT:
        copies = Record.objects.with_duplicates(records)
        assessed = Assessment.objects.filter(text__record__in=copies, criteria=project.criteria).exclude(include=None)
        rows = assessed.order_by("text").values_list("text__record__duplicate_of", "text__record", "include")
        now = {kept or record: "include" if include else "exclude" for kept, record, include in rows}
        return {record: first.get(record) or now.get(record, "") for record in records}
    new = [record for record in records if record not in first]
    return first | (dict.fromkeys(new, served.ai_vote) if served else _by_fit(project, new))


@prepared
def _earlier(records: Sequence[int], stage: str) -> QuerySet[Decision, Any]:
    made = Decision.objects.made().filter(record__in=Record.objects.with_duplicates(records), stage=stage)
    return made.order_by("-pk").values_list(KEPT, "ai_vote")


def _by_fit(project: Project, records: list[int]) -> dict[int, str]:
    fit = latest_fit(project) if records else None
    if fit is None:
        return dict.fromkeys(records, "")
    places = fit.review.find(np.array(records))
    return dict.fromkeys(records, "") | {each.record: each.ai_vote for each in entries_at(fit, places[places >= 0])}
