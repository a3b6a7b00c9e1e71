"""A record with how it stands, for lists and exports."""

from collections.abc import Collection, Sequence
from typing import Generic, NamedTuple

import numpy as np
from django.db.models import QuerySet
from typing_extensions import TypeVar

from calibration.fit import Fit
from screening.models import Member, Record, Stage, Status
from screening.models.records import SOUGHT
from screening.prepared import prepared
from screening.projects.progress import standing_finish
from screening.queue.blinding import seen_label, seen_status
from screening.queue.entries import Entry, entries_at


class Statuses(NamedTuple):
    """All that a row needs of a record. An export has no time to make a model instance of each."""

    pk: int
    status: str
    text_status: str
    decision_id: int | None


R = TypeVar("R", bound=Record | Statuses, default=Record)


class Row(NamedTuple, Generic[R]):
    """As one member may see it. The record's own statuses can give a vote away."""

    member: Member
    record: R
    entry: Entry | None  # None until the record has been ranked.
    finished: bool

    @property
    def decision(self) -> str:
        if self.record.status == Status.PASSED:
            return Status.INCLUDE
        if self.finished and self.record.status == Status.UNREAD:
            return Status.EXCLUDE
        return seen_status(self.member, Stage.ABSTRACT, self.record.status)

    @property
    def decided_by(self) -> str:
        if self.record.decision_id:
            return "person"
        return "" if self.decision in (Status.UNREAD, Status.DUPLICATE) else "AI"

    @property
    def label(self) -> str:
        by_threshold = self.decided_by == "AI" and self.decision == Status.EXCLUDE
        return "Excluded by the AI" if by_threshold else seen_label(self.member, Stage.ABSTRACT, self.record.status)

    @property
    def text_decision(self) -> str:
        """Blank unless the record is at full text."""
        return seen_status(self.member, Stage.TEXT, self.record.text_status) if self.record.status in SOUGHT else ""

    @property
    def text_label(self) -> str:
        return seen_label(self.member, Stage.TEXT, self.record.text_status)


def rows(member: Member, fit: Fit | None, ids: Sequence[int]) -> list[Row]:
    records = {record.pk: record for record in _records(ids)}
    return rows_of(member, fit, [records[pk] for pk in ids], finished=standing_finish(member.project) is not None)


def rows_of(member: Member, fit: Fit | None, records: Sequence[R], *, finished: bool) -> list[Row[R]]:
    def row(record: R, entry: Entry | None) -> Row[R]:
        if entry and record.status == Status.UNREAD and not finished:
            entry = entry.before_decision(project)
        elif entry and seen_status(member, Stage.ABSTRACT, record.status) == Status.PENDING:
            entry = entry.without_verdict  # It may be a random draw, and its second reviewer must not be swayed either.
        return Row(member, record, entry, finished)

    project, entries = member.project, {}
    if fit:
        at = fit.review.find(np.array([record.pk for record in records], np.int64))
        entries = {entry.record: entry for entry in entries_at(fit, at[at >= 0])}
    return [row(record, entries.get(record.pk)) for record in records]


@prepared
def _records(ids: Collection[int]) -> QuerySet[Record]:
    return Record.objects.defer("words").filter(pk__in=ids)
