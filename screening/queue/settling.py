"""From a record's decisions, and those made on its duplicates, to how it stands in each stage."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from screening.models import Decision, Mode, Record, Stage, Status
from screening.models.records import DECISION_FIELD, STATUS_FIELD
from screening.prepared import prepared

CHUNK = 512
MODE_FIELD = {Stage.ABSTRACT: "upload__project__mode", Stage.TEXT: "upload__project__text_mode"}
KEPT = Coalesce("record__duplicate_of", "record")  # The record that stands for the one that a row points to.


def histories(decisions: QuerySet[Decision], ids: Collection[int]) -> defaultdict[tuple[int, str], list[Decision]]:
    """Those of the decisions that are about these records, by record and stage, oldest first."""
    return _by_record(_about(decisions, ids))


def _about(decisions: QuerySet[Decision], ids: Collection[int]) -> QuerySet[Any]:
    return decisions.filter(record__in=Record.objects.with_duplicates(ids)).annotate(kept=KEPT).order_by("pk")


def _by_record(decisions: Iterable[Any]) -> defaultdict[tuple[int, str], list[Decision]]:
    found: defaultdict[tuple[int, str], list[Decision]] = defaultdict(list)
    for decision in decisions:
        found[decision.kept, decision.stage].append(decision)
    return found


def standing_decisions(history: Sequence[Decision]) -> list[Decision]:
    """Each reviewer's last word on each copy, oldest first, less those that a lead has overruled."""
    undone = {decision.undoes_id for decision in history}
    made = [each for each in history if each.choice != Decision.Choice.UNDO and each.pk not in undone]
    last_words = {(each.record_id, each.reviewer_id): each.pk for each in made}.values()
    overruled = {pk for each in made for pk in each.overrules}
    standing = [each for each in made if each.pk in last_words and each.pk not in overruled]
    # Whoever has voted has had the report, though someone else could not get it.
    return [each for each in standing if each.choice != Decision.Choice.UNRETRIEVED] or standing


def outcome(standing: Sequence[Decision], mode: str) -> str:
    """The status that a stage's standing decisions give a record, under the stage's present mode."""
    if not standing:
        return Status.UNREAD
    last = standing[-1]
    if last.choice == Decision.Choice.UNRETRIEVED:
        return Status.UNRETRIEVED
    alone = all(each.reviewer_id == last.reviewer_id and each.mode == mode and not each.overrules for each in standing)
    if alone and mode == Mode.DUAL:
        return Status.PENDING
    if len({(each.choice, each.reason if each.stage == Stage.TEXT else "") for each in standing}) > 1:
        return Status.CONFLICT
    if alone and mode == Mode.AI and last.choice != Decision.Choice.MAYBE and last.ai_vote not in ("", last.choice):
        return Status.CONFLICT
    return last.choice


def settle(ids: Collection[int]) -> bool:
    """Bring these records' statuses up to date. True if evidence for stopping may no longer hold as a result."""
    unsettling, ordered = False, sorted(ids)
    for start in range(0, len(ordered), CHUNK):
        changes = list(_changes(ordered[start : start + CHUNK]))
        for stage in Stage:
            _write(stage, [(status, latest, pk) for pk, at, _, status, latest in changes if at == stage])
        unsettling |= any(stage == Stage.ABSTRACT and _unsettles(was, status) for _, stage, was, status, _ in changes)
    return unsettling


def _unsettles(was: str, status: str) -> bool:
    """The evidence counts on its includes, on there being no other among the excluded, and on none being open again."""
    if status == Status.INCLUDE:
        return was in (Status.UNREAD, Status.EXCLUDE)
    return status != Status.EXCLUDE or was == Status.INCLUDE


def _changes(ids: Collection[int]) -> Iterator[tuple[int, str, str, str, int | None]]:
    """The record and stage, its old and new status, and its latest standing decision."""
    rows = _locked(ids)  # First, so that whoever settles a record last has seen all of its decisions.
    history = _by_record(_decisions(ids))
    for row in rows:
        for stage in Stage:
            standing, was = standing_decisions(history[row["pk"], stage]), row[STATUS_FIELD[stage]]
            status = was if was == Status.PASSED and not standing else outcome(standing, row[MODE_FIELD[stage]])
            latest = standing[-1].pk if standing else None
            if (status, latest) != (was, row[DECISION_FIELD[stage]]):
                yield row["pk"], stage, was, str(status), latest


@prepared
def _decisions(ids: Collection[int]) -> QuerySet[Any]:
    return _about(Decision.objects.defer("note", "entry", "token", "created_at"), ids)


@prepared
def _locked(ids: Collection[int]) -> QuerySet[Record, Any]:
    fields = *MODE_FIELD.values(), *STATUS_FIELD.values(), *DECISION_FIELD.values()
    records: QuerySet[Record] = Record.objects.filter(pk__in=ids).order_by("pk")
    locked: QuerySet[Record, Any] = records.select_for_update(of=["self"], no_key=True).values("pk", *fields)
    return locked


def _write(stage: str, rows: list[tuple[str, int | None, int]]) -> None:
    """`bulk_update` is far slower, and everyone else's decisions wait for this."""
    if rows:
        columns = f"{STATUS_FIELD[stage]} = %s, {DECISION_FIELD[stage]}_id = %s"
        with connection.cursor() as cursor:
            cursor.executemany(f"UPDATE {Record._meta.db_table} SET {columns} WHERE id = %s", rows)
