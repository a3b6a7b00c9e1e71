"""One turn of a job that sends documents which a lead agreed to. Each answer is stored as it comes."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from llm.errors import Halted
from screening.ai.dispatch import Task, dispatch
from screening.ai.lines import Line, lines
from screening.ai.plans import CAP_REACHED
from screening.jobs.running import Claim, JobFailed

SPENT = f"{CAP_REACHED} The rest was not sent: agree again to go on."


def send(
    claim: Claim, waiting: QuerySet[Any], total: int, task: Callable[[Line, Any], Task | None], fields: Sequence[str]
) -> None:
    """`task` asks about one of the `waiting` rows, if it is still to go, and fills in these `fields` of it."""
    if not (first := waiting.first()):
        return

    def tasks(line: Line) -> Iterator[Task]:
        for pk in [pk for pk, agent in waiting.values_list("pk", "agent") if agent == first.agent]:
            if (row := waiting.filter(pk=pk).first()) and (found := task(line, row)):
                yield found

    def slots() -> int:
        line.share_pace()
        claim.report(total - (left := waiting.count()), total)
        # The job's row goes when the project is deleted. A new cap counts from the next turn.
        unchanged = claim.row.filter(project__archived=False, allowance=allowance).exists()
        return line.slots if left and unchanged and not claim.turn_is_over else 0

    allowance = claim.row.values_list("allowance", flat=True).first()
    try:
        with lines({"reader": first.agent}) as opened:
            line = opened["reader"]
            for replies in dispatch(tasks(line), slots, math.inf if allowance is None else allowance):
                spent = sum(reply.cost for reply in replies)
                with transaction.atomic():
                    for reply in replies:
                        waiting.filter(pk=reply.pk).update(**{name: getattr(reply, name) for name in fields})
                    claim.row.exclude(allowance=None).update(allowance=F("allowance") - spent)
                allowance = None if allowance is None else allowance - spent
    except Halted as error:
        if str(error) == CAP_REACHED:
            waiting.delete()
        raise JobFailed(SPENT if str(error) == CAP_REACHED else str(error)) from None
    claim.come_back()
