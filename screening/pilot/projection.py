"""What a full run would take in each mode, projected from the pilot with 95% intervals."""

from collections.abc import Callable
from dataclasses import dataclass

from calibration.pilot import Interval, projected_count, projected_total
from screening.ai.identity import SCREENER
from screening.models import Endpoint, Run
from screening.models.ai import Reply
from screening.pilot.versions import Case, Version, is_doubtful


@dataclass(frozen=True)
class Projection:
    name: str
    doubtful: Interval  # Records that people must read.
    confident_includes: Interval  # Records that they confirm or pass on.
    to_read: Interval  # Those two together.
    confident_misses: Interval | None  # Includes that the LLM is sure are not. None until people have read the pilot.
    tokens: Interval
    cost: Interval
    seconds: Interval | None  # None for batches, which the provider times.


def projections(version: Version, population: int) -> list[Projection]:
    """For the modes that the pilot's answers cover. `version` must hold the whole pilot, of two records or more."""
    usable = [case for case in version.cases if not case.answer.cause]
    modes = {"Screener only": [case.without_panel() for case in version.cases]}
    if all(case.deliberation for case in usable if case.answer.escalates):
        modes["Escalation"] = [case if case.answer.escalates else case.without_panel() for case in version.cases]
    if all(case.deliberation for case in usable):
        modes["Whole panel"] = version.cases
    return [_projection(name, version.run, cases, population) for name, cases in modes.items()]


def _projection(name: str, run: Run, cases: list[Case], population: int) -> Projection:
    confident = [case for case in cases if not is_doubtful(case, run.project.ratings_read)]
    endpoint = Endpoint.objects.filter(pk=run.agents[SCREENER]["endpoint"]).first()

    def count(hits: int) -> Interval:
        return projected_count(hits, len(cases), population)

    def total(amount: Callable[[Reply], float]) -> Interval:
        return projected_total([sum(map(amount, case.replies)) for case in cases], population)

    doubtful, includes = len(cases) - len(confident), sum(case.includes for case in confident)
    misses = sum(case.disagrees and not case.includes for case in confident)
    return Projection(
        name=name,
        doubtful=count(doubtful),
        confident_includes=count(includes),
        to_read=count(doubtful + includes),
        confident_misses=count(misses) if all(case.compared for case in confident) else None,
        tokens=total(lambda reply: reply.input_tokens + reply.output_tokens),
        cost=total(lambda reply: reply.cost),
        seconds=total(lambda reply: reply.seconds / endpoint.concurrency) if endpoint and not run.batched else None,
    )
