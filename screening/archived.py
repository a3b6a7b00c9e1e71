"""How each of screening's models goes into a project archive, or why it does not."""

import secrets
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, Field, ValidationInfo
from typing_extensions import TypedDict

from calibration import embeddings
from llm.findings import Finding
from llm.panel import Opinion
from screening import models
from screening.ai.identity import SCREENER
from screening.archive.shapes import id_of, renumbered
from screening.archive.tables import Row, Table
from screening.documents.document import Document
from screening.documents.limits import MAX_CELLS, MAX_COLUMNS
from screening.models.records import REFERENCE_FIELDS
from screening.queue.entries import LANE_NAMES, Entry
from screening.references.decisions import Source
from screening.references.reference import Fields, Problem

MOVED = "The project came from an archive. Start a new run to go on: the same model's answers are kept."


class Agent(TypedDict):
    endpoint: Annotated[int, AfterValidator(lambda _: 0)]  # None of this site's is the one that a lead agreed to.
    base_url: str
    model: str
    method: str


class Borrowed(TypedDict):
    title: str
    scorer: str
    llm: list[float]
    label: list[int]


@dataclass(frozen=True)
class PlacedFinding(Finding):
    places: list[tuple[int, int | None, int, int]]


class Preview(TypedDict):
    header: list[str]
    rows: list[list[str]]
    guess: dict[str, str]


def _renumbered(entry: Entry, info: ValidationInfo) -> Entry:
    if entry.lane not in LANE_NAMES:
        raise ValueError("there is no such lane")
    numbers = info.context or {}
    after = None if entry.after is None else renumbered(numbers, models.Decision, entry.after)
    return entry._replace(record=renumbered(numbers, models.Record, entry.record), after=after)


def _unshared() -> str:
    """Replies are reused across the site by their digest, and a file must not answer for the LLM in other projects."""
    return secrets.token_hex(32)


def _check_record(row: Row) -> None:
    if (row["duplicate_of"] or 0) >= row["id"]:
        raise ValueError("a duplicate must point to an older record")
    if not set(row["own"]) <= set(REFERENCE_FIELDS):
        raise ValueError("own: it names a field that records do not have")


def _check_embedding(row: Row) -> None:
    if row["model"] == embeddings.MODEL and len(row["vector"]) != 2 * embeddings.WIDTH:
        raise ValueError("the vector has the wrong length")


def _check_text(row: Row) -> None:
    cells = (cell for block in row["content"].blocks for cell in block.cells) if row["content"] else ()
    if not all(
        0 <= c.row < c.row + c.rows <= MAX_CELLS and 0 <= c.column < c.column + c.columns <= 2 * MAX_COLUMNS
        for c in cells
    ):
        raise ValueError("a table is too large")


def _pause(row: Row) -> None:
    """Nothing is sent anywhere until a lead of this site says so."""
    if SCREENER not in row["agents"]:
        raise ValueError("the run has no screener")
    if row["state"] in (models.Run.State.RUNNING, models.Run.State.PAUSED):
        row.update(state=models.Run.State.PAUSED, cause=MOVED)


RecordId: Any = id_of(models.Record)
DecisionId: Any = id_of(models.Decision)
UploadId: Any = id_of(models.Upload)
Served = Annotated[Entry, AfterValidator(_renumbered)]
SPENDING = {
    "input_tokens": Annotated[int, Field(ge=0, le=2**53)],
    "output_tokens": Annotated[int, Field(ge=0, le=2**53)],
}
UNSHARED = {"digest": _unshared}
TERMS = dict.fromkeys(["reasons", "include_terms", "exclude_terms"], list[str])

TABLES = [
    Table(
        models.Project,
        "pk",
        shapes={**TERMS, "borrowed": Borrowed, "shift": Annotated[int, Field(ge=-(2**60), le=2**60)]},
    ),
    # A stand-in with a role would pass for the project's last lead or admin.
    Table(models.Member, anew={"is_admin": bool, "is_lead": bool}),
    Table(models.Criteria),
    Table(models.Event),
    Table(
        models.Upload,
        shapes={
            "problems": list[Problem],
            "field_names": list[str],
            "preview": Preview,
            "columns": dict[str, str],
            "decision_sources": list[Source],
        },
    ),
    Table(models.Study),
    Table(
        models.Record,
        "upload__project",
        shapes={"authors": list[str], "fields": Fields, "own": dict[str, str | int | list[str] | None]},
        mend=_check_record,
    ),
    Table(models.Pair),
    Table(models.Embedding, "record__upload__project", shapes={"vector": bytes}, mend=_check_embedding),
    Table(models.Tag),
    Table(models.Tag.records.through, "tag__project"),
    Table(models.Bulk, shapes={"tagged": list[RecordId], "untagged": list[RecordId]}),
    Table(models.Decision, shapes={"overrules": list[DecisionId], "entry": Served}),
    Table(
        models.Run,
        shapes={**SPENDING, "agents": dict[str, Agent], "uploads": list[UploadId]},
        anew={"batch": lambda: None},
        mend=_pause,
    ),
    Table(models.Answer, "run__project", shapes=SPENDING, anew=UNSHARED),
    Table(
        models.Deliberation,
        "answer__run__project",
        shapes={**SPENDING, "findings": list[Finding], "opinions": list[Opinion]},
        anew=UNSHARED,
    ),
    Table(models.StoredFit, shapes={"head": list[Served]}, fits=("data",), anew={"enough": lambda: None}),
    Table(models.Finish, shapes={"evidence": dict[str, Any], "passed": list[RecordId]}, fits=("fit",)),
    Table(models.FullText, shapes={"content": Document}, mend=_check_text),
    Table(
        models.Assessment,
        "text__project",
        shapes={**SPENDING, "agent": Agent, "findings": list[PlacedFinding]},
        anew=UNSHARED,
    ),
]

LEFT_OUT = {
    models.User: "The manifest gives people's names, and nothing else about them.",
    models.Endpoint: "It is the site's, and holds a key.",
    models.Token: "It is a secret.",
    models.Invitation: "It is a secret.",
    models.Hold: "It lasts half an hour.",
    models.Job: "The manifest names the work that is left.",
    models.Worker: "It is the site's.",
    models.Arrival: "The history says where a project came from.",
}
