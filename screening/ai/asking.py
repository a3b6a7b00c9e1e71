"""The job that carries a run forward by one turn. Each reply is stored as it comes, so a restart repeats none."""

import math
import time
from collections.abc import Iterator

from django.db.models import Max, QuerySet
from django.utils import timezone

from llm.errors import Halted, Unavailable
from llm.panel_prompts import ROLES
from screening.ai import batches, deliberating
from screening.ai.answering import Screening
from screening.ai.dispatch import Task, dispatch
from screening.ai.identity import SCREENER, staleness
from screening.ai.lines import Line, lines
from screening.ai.plans import ASSUMED_ESCALATED
from screening.ai.storing import store, without_waiting_for_disk
from screening.jobs.requests import request_refit
from screening.jobs.running import Claim
from screening.models import Deliberation, Run

BATCH_POLL_SECONDS = 30
TICK_SECONDS = 0.5
REFIT_SECONDS = 10
# In an outage. A batch alone may be silent for a day.
SHORTEST_WAIT_SECONDS, LONGEST_WAIT_SECONDS, GIVE_UP_SECONDS = 60, 3600, 2 * 24 * 3600


def ask(claim: Claim) -> None:
    run = claim.project.runs.get(pk=claim.subject)
    running = claim.project.runs.filter(pk=run.pk, state=Run.State.RUNNING, started_at=run.started_at)
    running.exclude(cause="").update(cause="")
    try:
        if run.batch and not batches.collect(run, claim):
            claim.come_back(BATCH_POLL_SECONDS)
            return
        if (wanted := running.first()) and _turn(claim, wanted, running):
            claim.come_back()
        elif wanted:
            running.update(state=Run.State.DONE)
    except Halted as error:
        if not isinstance(error, Unavailable) or (silence := _silence(run)) + error.wait > GIVE_UP_SECONDS:
            running.update(state=Run.State.PAUSED, cause=str(error))
        elif running.update(cause=str(error)):
            # Waiting as long again as it has been silent doubles each wait.
            claim.come_back(max(min(silence, LONGEST_WAIT_SECONDS), SHORTEST_WAIT_SECONDS, error.wait))
    request_refit(claim.project)


def _silence(run: Run) -> float:
    """The seconds since the run last got anywhere."""
    kinds = run.answers.all(), Deliberation.objects.filter(answer__run=run, again=False)
    latest = max(replies.aggregate(at=Max("created_at", default=run.started_at))["at"] for replies in kinds)
    return float((timezone.now() - max(latest, run.started_at)).total_seconds())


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
        with without_waiting_for_disk():
            _send(claim, run, running, tasks, used, budget, progress)
    return True


def _progress(run: Run, unasked: int, undeliberated: int) -> tuple[int, int]:
    """Answers and deliberations, done and in all, expecting the same share of the rest to escalate as has so far."""
    answered, deliberated = run.answers.count(), Deliberation.objects.filter(answer__run=run).count()
    share = float(run.mode == Run.Mode.PANEL)
    if run.mode == Run.Mode.ESCALATION:
        share = run.answers.filter(escalates=True).count() / answered if answered else ASSUMED_ESCALATED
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
            wanted = running.exists() and not (done > progress[0] and claim.must_give_way)
            next_tick = time.monotonic() + TICK_SECONDS
            claim.report(done, total)
            for line in used:
                line.share_pace()
        return min(line.slots for line in used) if wanted else 0

    next_refit = time.monotonic() + REFIT_SECONDS
    for replies in dispatch(tasks, slots, budget):
        store(run, replies)
        done += len(replies)
        if replies and time.monotonic() >= next_refit:
            request_refit(claim.project)
            next_refit = time.monotonic() + REFIT_SECONDS
