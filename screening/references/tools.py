"""How Rayyan, ASReview and our own export mark a decision on a reference."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .choices import Brought, agreed, choice_in
from .names import simplified
from .reference import Reference
from .writing import MARK, values_in_note

_QUOTED = r'"((?:[^"\\]|\\.)*)"'
_BY = r'"((?:[^"\\]|\\.){0,200})" ?(?:=>|:) ?'
_VOTE = re.compile(rf'{_BY}"(Included|Excluded|Maybe)"')
_NOTES = re.compile(rf'{_BY}\[((?:"(?:[^"\\]|\\.)*",? ?)+)')
_ASREVIEW_NOTE = re.compile(r"\bASReview_((?:ir)?relevant)\b")


def own_columns(reference: Reference) -> tuple[str, ...]:
    """The simplified names of those in which a tool has put its decisions."""
    return _asreview_column(reference), "decision" if _is_ours(reference) else ""


def _cell(reference: Reference, column: str) -> str:
    return next(("; ".join(values) for name, values in reference.fields.items() if simplified(name) == column), "")


def _holding(reference: Reference, mark: str) -> str:
    """Notes travel from tool to tool under any name."""
    return "\n".join(value for values in reference.fields.values() for value in values if mark in value)


def _rayyan(reference: Reference) -> Brought | None:
    parts = re.split(r"\|? ?\b(RAYYAN-[A-Z-]{1,40}|USER-NOTES): ?", _holding(reference, "RAYYAN-"))
    values = {name: text.strip() for name, text in zip(parts[1::2], parts[2::2], strict=True)}
    if not (votes := dict(_VOTE.findall(values.get("RAYYAN-INCLUSION", "")))):
        return None
    choice = agreed(map(choice_in, votes.values()))
    notes = (
        "; ".join(f"{name}: {vote}" for name, vote in votes.items()) if len(set(votes.values())) > 1 else "",
        f"Labels: {labels}" if (labels := values.get("RAYYAN-LABELS")) else "",
        *(
            f"{name}: {'; '.join(re.findall(_QUOTED, texts))}".replace('\\"', '"')
            for name, texts in _NOTES.findall(values.get("USER-NOTES", ""))
        ),
    )
    reason = values.get("RAYYAN-EXCLUSION-REASONS", "") if choice != "include" else ""
    return Brought(choice, "; ".join(votes), reason, "\n".join(filter(None, notes)))


def _asreview_column(reference: Reference) -> str:
    """From version 2, "included" is the file's own column and no longer ASReview's."""
    columns = {simplified(name) for name in reference.fields if name[:8].lower() == "asreview"}
    return "asreviewlabel" if "asreviewlabel" in columns else "included" if "asreviewranking" in columns else ""


def _asreview(reference: Reference) -> Brought | None:
    words = _ASREVIEW_NOTE.findall(_holding(reference, "ASReview_"))
    if column := _asreview_column(reference):
        words = [_cell(reference, column)]
    if not (choice := agreed(map(choice_in, words))):
        return None
    note = _cell(reference, "asreviewnote") or _cell(reference, "exportednotes1")
    return Brought(choice, _cell(reference, "asreviewusername"), note=note)


def _is_ours(reference: Reference) -> bool:
    return any(name.startswith("decided_by") for name in reference.fields)


def _recallibrate(reference: Reference) -> Brought | None:
    """The AI's exclusions are a state of that project's threshold, and no decisions."""
    if _is_ours(reference):
        values = {name.replace("_", " "): "; ".join(cells) for name, cells in reference.fields.items()}
    else:
        values = values_in_note(_holding(reference, MARK))
    choice = choice_in(values.get("decision", ""))
    if not choice or values.get("decided by") != "person":
        return None
    return Brought(choice, values.get("reviewer", ""), values.get("reason", ""), values.get("note", ""))


class _Tool(NamedTuple):
    name: str
    find: Callable[[Reference], Brought | None]
    # A file with its decisions has the one in a value, or the other in a column's name.
    mark: str
    column: str


TOOLS = {
    "recallibrate": _Tool("Recallibrate's export", _recallibrate, MARK, "decided_by"),
    "rayyan": _Tool("Rayyan's notes", _rayyan, "RAYYAN-", "rayyan"),
    "asreview": _Tool("ASReview's labels", _asreview, "ASReview_", "asreview"),
}
