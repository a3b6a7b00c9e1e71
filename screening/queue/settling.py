"""From a record's decisions, and those made on its duplicates, to how it stands."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models.functions import Coalesce

from screening.models import Decision, Record, Status


def histories(ids: Collection[int]) -> defaultdict[int, list[Decision]]:
    """Each record's decisions, oldest first."""
    decisions = Decision.objects.filter(record__in=Record.objects.with_duplicates(ids)).select_related("reviewer")
    found: defaultdict[int, list[Decision]] = defaultdict(list)
    for decision in decisions.annotate(kept=Coalesce("record__duplicate_of", "record")).order_by("pk"):
        found[decision.kept].append(decision)
    return found


def standing_decisions(history: Sequence[Decision]) -> list[Decision]:
    """Each reviewer's last word on each copy, oldest first, less those that a lead has overruled."""
    undone = {decision.undoes_id for decision in history}
    made = [each for each in history if each.choice != Decision.Choice.UNDO and each.pk not in undone]
    last_words = {(each.record_id, each.reviewer_id): each.pk for each in made}.values()
    overruled = {pk for each in made for pk in each.overrules}
    return [each for each in made if each.pk in last_words and each.pk not in overruled]


def settle(ids: Collection[int]) -> bool:
    """Bring these records' status up to date. True if evidence for stopping may no longer hold as a result."""
    history, unsettling = histories(ids), False
    for pk, was, decision in Record.objects.filter(pk__in=ids).values_list("pk", "status", "decision"):
        standing = standing_decisions(history[pk])
        choices = {each.choice for each in standing}
        undecided = was if was == Status.PASSED else Status.UNREAD
        status = Status.CONFLICT if len(choices) > 1 else choices.pop() if choices else undecided
        latest = standing[-1].pk if standing else None
        if (status, latest) != (was, decision):
            Record.objects.filter(pk=pk).update(status=status, decision=latest)
            # The evidence counts on its includes, and on no record being open again.
            unsettling |= status != Status.INCLUDE and (status != Status.EXCLUDE or was == Status.INCLUDE)
    return unsettling
