"""The job that carries a run forward by one turn. Each reply is stored as it comes, so a restart repeats none."""

import math
import time
from collections.abc import Iterator

from django.db.models import QuerySet

from llm.errors import Halted
from llm.panel_prompts import ROLES
from screening.ai import batches, deliberating
from screening.ai.answering import Screening
from screening.ai.dispatch import Task, dispatch
from screening.ai.identity import SCREENER, staleness
from screening.ai.lines import Line, lines
from screening.ai.storing import store
from screening.jobs.requests import request_refit
from screening.jobs.running import Claim
from screening.models import Deliberation, Run

BATCH_POLL_SECONDS = 30
TICK_SECONDS = 0.5


def ask(claim: Claim) -> None:
    run = claim.project.runs.get(pk=claim.subject)
    running = claim.project.runs.filter(pk=run.pk, state=Run.State.RUNNING, started_at=run.started_at)
    try:
        if run.batch and not batches.collect(run, claim):
            claim.come_back(BATCH_POLL_SECONDS)
            return
        if (wanted := running.first()) and _turn(claim, wanted, running):
            claim.come_back()
        elif wanted:
            running.update(state=Run.State.DONE)
    except Halted as error:
        running.update(state=Run.State.PAUSED, cause=str(error))
    request_refit(claim.project)


def _turn(claim: Claim, run: Run, running: QuerySet[Run]) -> bool:
    """The panel goes first when it has work, so that the likeliest records are ready first. False if none is left."""
    if cause := staleness(claim.project, run):  # The lead did not agree to this.
        raise Halted(f"Since the run was started, {cause}. Start a new run.")
    budget = math.inf if run.cap is None else run.cap - run.cost
    with lines(run.agents) as opened:
        screening = Screening(run, opened[SCREENER])
        unasked, undeliberated = screening.waiting(), deliberating.waiting(run)
        progress = _progress(run, len(unasked), len(undeliberated))
        if undeliberated:
            tasks, used = deliberating.tasks(run, opened, undeliberated), [opened[role] for role in ROLES]
        elif not unasked:
            return False
        elif run.batched:
            batches.submit(screening, unasked, budget)
            return True
        else:
            tasks, used = screening.tasks(unasked), [opened[SCREENER]]
        _send(claim, run, running, tasks, used, budget, progress)
    return True


def _progress(run: Run, unasked: int, undeliberated: int) -> tuple[int, int]:
    """Requests done and in all, expecting the panel to get the same share of the rest as it has so far."""
    answered, deliberated = run.answers.count(), Deliberation.objects.filter(answer__run=run).count()
    share = (deliberated + undeliberated) / answered if answered and run.mode != Run.Mode.SCREENER else 0
    return answered + deliberated, answered + deliberated + undeliberated + round(unasked * (1 + share))


def _send(
    claim: Claim,
    run: Run,
    running: QuerySet[Run],
    tasks: Iterator[Task],
    used: list[Line],
    budget: float,
    progress: tuple[int, int],
) -> None:
    (done, total), wanted, next_tick = progress, True, 0.0

    def slots() -> int:
        nonlocal wanted, next_tick
        if time.monotonic() >= next_tick:
            wanted = running.exists() and not (done > progress[0] and claim.turn_is_over)
            next_tick = time.monotonic() + TICK_SECONDS
            claim.report(done, total)
            for line in used:
                line.share_pace()
        return min(line.slots for line in used) if wanted else 0

    for replies in dispatch(tasks, slots, budget):
        store(run, replies)
        done += len(replies)
