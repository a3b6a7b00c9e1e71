"""A record with how it stands, for lists and exports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from calibration.fit import Fit
from screening.models import Member, Record, Stage, Status
from screening.models.records import SOUGHT
from screening.projects.progress import standing_finish
from screening.queue.blinding import seen_label, seen_status
from screening.queue.entries import Entry, entry_at
from screening.scoring.fits import positions

CHUNK = 500


@dataclass(frozen=True)
class Row:
    """As one member may see it. The record's own statuses can give a vote away."""

    member: Member
    record: Record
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
    return [row for chunk in chunks(member, fit, ids) for row in chunk]


def chunks(member: Member, fit: Fit | None, ids: Sequence[int]) -> Iterator[list[Row]]:
    project = member.project
    finished = standing_finish(project) is not None

    def row(record: Record, at: int) -> Row:
        entry = entry_at(fit, at) if fit and at >= 0 else None
        if entry and record.status == Status.UNREAD and not finished:
            entry = entry.before_decision(project)
        elif entry and seen_status(member, Stage.ABSTRACT, record.status) == Status.PENDING:
            entry = entry.without_verdict  # It may be a random draw, and its second reviewer must not be swayed either.
        return Row(member, record, entry, finished)

    for start in range(0, len(ids), CHUNK):
        chunk = ids[start : start + CHUNK]
        records = Record.objects.defer("words").in_bulk(chunk)
        places = positions(fit.review.ids, np.array(chunk)).tolist() if fit else [-1] * len(chunk)
        yield [row(records[pk], at) for pk, at in zip(chunk, places, strict=True)]
