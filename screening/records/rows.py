"""A record with how it stands, for lists and exports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from calibration.fit import Fit
from screening.models import Project, Record, Status
from screening.projects.progress import standing_finish
from screening.queue.entries import Entry, entry_at
from screening.scoring.fits import positions

CHUNK = 500


@dataclass(frozen=True)
class Row:
    record: Record
    entry: Entry | None  # None until the record has been ranked.
    finished: bool

    @property
    def decision(self) -> str:
        if self.record.status == Status.PASSED:
            return Status.INCLUDE
        return Status.EXCLUDE if self.finished and self.record.status == Status.UNREAD else self.record.status

    @property
    def decided_by(self) -> str:
        if self.record.decision_id:
            return "person"
        return "" if self.decision in (Status.UNREAD, Status.DUPLICATE) else "AI"

    @property
    def label(self) -> str:
        by_threshold = self.decided_by == "AI" and self.decision == Status.EXCLUDE
        return "Excluded by the AI" if by_threshold else Status(self.record.status).label


def rows(project: Project, fit: Fit | None, ids: Sequence[int]) -> list[Row]:
    return [row for chunk in chunks(project, fit, ids) for row in chunk]


def chunks(project: Project, fit: Fit | None, ids: Sequence[int]) -> Iterator[list[Row]]:
    finished = standing_finish(project) is not None

    def row(record: Record, at: int) -> Row:
        entry = entry_at(fit, at) if fit and at >= 0 else None
        undecided = record.status == Status.UNREAD and not finished
        return Row(record, entry.before_decision(project) if entry and undecided else entry, finished)

    for start in range(0, len(ids), CHUNK):
        chunk = ids[start : start + CHUNK]
        records = Record.objects.defer("words").in_bulk(chunk)
        places = positions(fit.review.ids, np.array(chunk)).tolist() if fit else [-1] * len(chunk)
        yield [row(records[pk], at) for pk, at in zip(chunk, places, strict=True)]
