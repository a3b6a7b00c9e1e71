"""Records on their way out, with their decisions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from calibration.fit import Fit
from screening.models import Decision, Project, Upload
from screening.queue.deciding import standing_decisions
from screening.records.rows import Row, chunks
from screening.references.reference import Reference
from screening.references.writing import write_csv, write_ris

COLUMNS = (
    "decision",
    "decided_by",
    "reviewer",
    "decided_at",
    "reason",
    "note",
    "probability",
    "ai_verdict",
    "confidence",
)


def as_csv(project: Project, fit: Fit | None, ids: Sequence[int]) -> Iterator[str]:
    uploads = project.uploads.filter(state=Upload.State.IMPORTED).order_by("pk")
    original = dict.fromkeys(name for names in uploads.values_list("field_names", flat=True) for name in names)
    return write_csv(_screened(project, fit, ids), COLUMNS, list(original))


def as_ris(project: Project, fit: Fit | None, ids: Sequence[int]) -> Iterator[str]:
    return write_ris(_screened(project, fit, ids))


def _screened(project: Project, fit: Fit | None, ids: Sequence[int]) -> Iterator[tuple[Reference, dict[str, str]]]:
    for rows in chunks(project, fit, ids):
        histories = defaultdict(list)
        decided = [row.record.pk for row in rows if row.record.decision_id]
        for decision in Decision.objects.filter(record__in=decided).select_related("reviewer").order_by("pk"):
            histories[decision.record_id].append(decision)
        for row in rows:
            yield row.record.reference, _values(row, standing_decisions(histories[row.record.pk]))


def _values(row: Row, decisions: list[Decision]) -> dict[str, str]:
    entry = row.entry
    return {
        "decision": str(row.decision),
        "decided_by": row.decided_by,
        "reviewer": "; ".join(decision.reviewer.name for decision in decisions),
        "decided_at": decisions[-1].created_at.isoformat(timespec="seconds") if decisions else "",
        "reason": "; ".join(dict.fromkeys(decision.reason for decision in decisions if decision.reason)),
        "note": "\n".join(decision.note for decision in decisions if decision.note),
        "probability": f"{entry.probability:.5f}" if entry and entry.probability is not None else "",
        "ai_verdict": entry.verdict if entry else "",
        "confidence": entry.rating if entry else "",
    }
