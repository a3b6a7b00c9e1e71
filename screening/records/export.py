"""Records on their way out, with their decisions."""

from collections.abc import Iterator, Sequence

from calibration.fit import Fit
from screening.models import Decision, Member, Project, Stage, Status, Upload
from screening.queue.blinding import visible
from screening.queue.settling import histories, standing_decisions
from screening.records.rows import Row, chunks
from screening.records.tags import tag_names
from screening.references.reference import Reference
from screening.references.writing import write_csv, write_ris, write_xlsx
from screening.texts.studies import study_numbers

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
    "tags",
    "full_text_decision",
    "full_text_reviewer",
    "full_text_reason",
    "full_text_note",
    "study",
)


def as_csv(member: Member, fit: Fit | None, ids: Sequence[int]) -> Iterator[str]:
    return write_csv(_screened(member, fit, ids), COLUMNS, _original_names(member.project))


def as_xlsx(member: Member, fit: Fit | None, ids: Sequence[int]) -> Iterator[bytes]:
    return write_xlsx(_screened(member, fit, ids), COLUMNS, _original_names(member.project))


def as_ris(member: Member, fit: Fit | None, ids: Sequence[int]) -> Iterator[str]:
    return write_ris(_screened(member, fit, ids))


def _original_names(project: Project) -> list[str]:
    uploads = project.uploads.filter(state=Upload.State.IMPORTED).order_by("pk")
    return list(dict.fromkeys(name for names in uploads.values_list("field_names", flat=True) for name in names))


def _screened(member: Member, fit: Fit | None, ids: Sequence[int]) -> Iterator[tuple[Reference, dict[str, str]]]:
    decisions, tags, studies = (
        visible(member).select_related("reviewer"),
        tag_names(member.project),
        study_numbers(member.project),
    )
    for rows in chunks(member, fit, ids):
        history = histories(decisions, [row.record.pk for row in rows if row.record.status != Status.UNREAD])
        for row in rows:
            pk = row.record.pk
            values = _values(row, standing_decisions(history[pk, Stage.ABSTRACT])) | {"tags": "; ".join(tags[pk])}
            if row.text_decision:
                values |= _text_values(row, standing_decisions(history[pk, Stage.TEXT]), studies.get(pk))
            yield row.record.reference, dict.fromkeys(COLUMNS, "") | values


def _text_values(row: Row, decisions: list[Decision], study: int | None) -> dict[str, str]:
    return {
        "full_text_decision": str(row.text_decision),
        "full_text_reviewer": "; ".join(decision.author for decision in decisions),
        "full_text_reason": "; ".join(dict.fromkeys(decision.reason for decision in decisions if decision.reason)),
        "full_text_note": "\n".join(decision.note for decision in decisions if decision.note),
        "study": str(study or ""),
    }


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
