"""Records on their way out, with their decisions."""

from collections.abc import Iterator, Sequence

from calibration.fit import Fit
from screening.models import Decision, Project, Stage, Upload
from screening.queue.settling import histories, standing_decisions
from screening.records.rows import Row, chunks
from screening.references.reference import Reference
from screening.references.writing import write_csv, write_ris, write_xlsx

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
    "llm_verdict",
    "llm_confidence",
)


def as_csv(project: Project, fit: Fit | None, ids: Sequence[int]) -> Iterator[str]:
    return write_csv(_screened(project, fit, ids), COLUMNS, _original_names(project))


def as_xlsx(project: Project, fit: Fit | None, ids: Sequence[int]) -> Iterator[bytes]:
    return write_xlsx(_screened(project, fit, ids), COLUMNS, _original_names(project))


def as_ris(project: Project, fit: Fit | None, ids: Sequence[int]) -> Iterator[str]:
    return write_ris(_screened(project, fit, ids))


def _original_names(project: Project) -> list[str]:
    uploads = project.uploads.filter(state=Upload.State.IMPORTED).order_by("pk")
    return list(dict.fromkeys(name for names in uploads.values_list("field_names", flat=True) for name in names))


def _screened(project: Project, fit: Fit | None, ids: Sequence[int]) -> Iterator[tuple[Reference, dict[str, str]]]:
    for rows in chunks(project, fit, ids):
        history = histories(
            project.decisions.select_related("reviewer"), [row.record.pk for row in rows if row.record.decision_id]
        )
        for row in rows:
            yield row.record.reference, _values(row, standing_decisions(history[row.record.pk, Stage.ABSTRACT]))


def _values(row: Row, decisions: list[Decision]) -> dict[str, str]:
    entry = row.entry
    return {
        "decision": str(row.decision),
        "decided_by": row.decided_by,
        "reviewer": "; ".join(decision.author for decision in decisions),
        "decided_at": decisions[-1].created_at.isoformat(timespec="seconds") if decisions else "",
        "reason": "; ".join(dict.fromkeys(decision.reason for decision in decisions if decision.reason)),
        "note": "\n".join(decision.note for decision in decisions if decision.note),
        "probability": f"{entry.probability:.5f}" if entry and entry.probability is not None else "",
        "ai_verdict": entry.verdict if entry else "",
        "confidence": entry.rating if entry else "",
        "llm_verdict": entry.llm_verdict if entry else "",
        "llm_confidence": entry.llm_rating if entry else "",
    }
