"""Records on their way out, with their decisions."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from calibration.fit import Fit
from screening.models import Decision, Member, Project, Record, Stage, Status, Upload
from screening.prepared import prepared
from screening.projects.progress import standing_finish
from screening.queue.blinding import visible
from screening.queue.settling import histories, standing_decisions
from screening.records.rows import Row, Statuses, rows_of
from screening.records.tags import tag_names
from screening.references.reference import AsRead, Reference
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
BLANK = dict.fromkeys(COLUMNS, "")
CHUNK = 512


def as_csv(member: Member, fit: Fit | None, ids: Sequence[int]) -> Iterator[bytes]:
    return _in_pieces(write_csv(_screened(member, fit, ids), COLUMNS, _original_names(member.project)))


def as_xlsx(member: Member, fit: Fit | None, ids: Sequence[int]) -> Iterator[bytes]:
    return write_xlsx(_screened(member, fit, ids), COLUMNS, _original_names(member.project))


def as_ris(member: Member, fit: Fit | None, ids: Sequence[int]) -> Iterator[bytes]:
    return _in_pieces(write_ris(_screened(member, fit, ids)))


def _in_pieces(lines: Iterator[str]) -> Iterator[bytes]:
    """A server takes longer to send one record than we do to write it."""
    return iter(lambda: b"".join(map(str.encode, islice(lines, CHUNK // 4))), b"")


def _original_names(project: Project) -> list[str]:
    uploads = project.uploads.filter(state=Upload.State.IMPORTED).order_by("pk")
    return list(dict.fromkeys(name for names in uploads.values_list("field_names", flat=True) for name in names))


def _screened(member: Member, fit: Fit | None, ids: Sequence[int]) -> Iterator[tuple[Reference, dict[str, str]]]:
    project = member.project
    decisions, tags, studies = visible(member).select_related("reviewer"), tag_names(project), study_numbers(project)
    finished = standing_finish(project) is not None
    for start in range(0, len(ids), CHUNK):
        records, references = zip(*_loaded(ids[start : start + CHUNK]), strict=True)
        read = [record.pk for record in records if record.status != Status.UNREAD]
        history = histories(decisions, read) if read else {}
        for row, reference in zip(rows_of(member, fit, records, finished=finished), references, strict=True):
            pk, values = row.record.pk, _values(row)
            if made := history.get((pk, Stage.ABSTRACT)):
                values |= _decided(standing_decisions(made))
            if pk in tags:
                values["tags"] = "; ".join(tags[pk])
            if row.text_decision:
                values |= _text_values(row, standing_decisions(history.get((pk, Stage.TEXT), [])), studies.get(pk))
            yield reference, values


def _loaded(ids: Sequence[int]) -> Iterator[tuple[Statuses, Reference]]:
    found = {row[0]: row for row in _stored(ids)}
    for row in map(found.__getitem__, ids):
        own, title, abstract, authors, year, journal, doi, pmid, source, fields = row[4:]
        kind = AsRead if own == "{}" else Reference
        reference = kind(title, abstract, from_json(authors), year, journal, doi, pmid, source, from_json(fields))
        yield Statuses._make(row[:4]), reference


@prepared
def _stored(ids: Sequence[int]) -> QuerySet[Record, tuple[Any, ...]]:
    """With JSON as text, which pydantic reads several times as fast as Django."""
    own, authors, fields = (Cast(name, TextField()) for name in ("own", "authors", "fields"))
    columns = own, "title", "abstract", authors, "year", "journal", "doi", "pmid", "source", fields
    return Record.objects.filter(pk__in=ids).values_list(*Statuses._fields, *columns)


def _values(row: Row[Statuses]) -> dict[str, str]:
    values = BLANK.copy()
    values["decision"], values["decided_by"] = str(row.decision), row.decided_by
    if entry := row.entry:
        values["probability"] = "" if entry.probability is None else f"{entry.probability:.5f}"
        values["ai_verdict"], values["confidence"] = entry.verdict, entry.rating
        values["llm_verdict"], values["llm_confidence"] = entry.llm_verdict, entry.llm_rating
    return values


def _decided(decisions: list[Decision]) -> dict[str, str]:
    return {
        "reviewer": "; ".join(decision.author for decision in decisions),
        "decided_at": decisions[-1].created_at.isoformat(timespec="seconds") if decisions else "",
        "reason": "; ".join(dict.fromkeys(decision.reason for decision in decisions if decision.reason)),
        "note": "\n".join(decision.note for decision in decisions if decision.note),
    }


def _text_values(row: Row[Statuses], decisions: list[Decision], study: int | None) -> dict[str, str]:
    decided = _decided(decisions)
    values = {f"full_text_{name}": decided[name] for name in ("reviewer", "reason", "note")}
    return values | {"full_text_decision": str(row.text_decision), "study": str(study or "")}
