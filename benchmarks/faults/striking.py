"""Bringing a fault down while an import, an LLM run, a refit and a vote are all under way."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from benchmarks.faults.findings import Findings
from benchmarks.faults.review import PATIENCE, Review
from benchmarks.faults.rigs import Rig, send
from benchmarks.faults.voting import Voting
from benchmarks.faults.work import Importing, Refitting, Scoring
from tests.llm.scripted import ScriptedServer
from tests.site import eventually

RECORDS = 1_500
ANSWER_SECONDS = 0.1  # An answer that had left the server would have arrived by then.


@contextmanager
def frozen(processes: list[int]) -> Iterator[None]:
    send(signal.SIGSTOP, processes)
    try:
        yield
    finally:
        send(signal.SIGCONT, processes)


def in_mid_work(
    rig: Rig, seed: str, strike: Callable[[], object], aftermath: Callable[[Review, Voting], None] | None = None
) -> Findings:
    """The site's processes are stopped for a moment, so that what is seen to be under way still is at the strike."""
    with ScriptedServer() as server:
        review = Review(rig, RECORDS, seed)
        scoring, voting = Scoring(review, server), Voting(review)
        eventually(scoring.under_way, PATIENCE)
        importing = Importing(review)
        work = importing, scoring, Refitting(review)

        def struck() -> bool:
            importing.keep_going()
            if not all(each.under_way() for each in work):
                return False
            importing.look()  # Showing the upload's notice is a write, and a stopped worker may hold SQLite's lock.
            with frozen(rig.workers()):
                importing.look()
                if not all(proof := [each.under_way() for each in work]):
                    return False
                while not _struck_in_mid_vote(rig, voting, strike):
                    assert voting.is_alive()
            review.findings.struck += [*proof, f"vote {len(voting.acknowledged) + 1} unanswered"]
            return True

        try:
            eventually(struck, PATIENCE)
            if aftermath:
                aftermath(review, voting)
            rig.revive()
            server.delay = 0
            voting.go_on_and_stop()
        finally:
            voting.stopping.set()
        importing.look()
        review.finish_jobs()
        for each in (*work, voting):
            each.check()
    return review.findings


def _struck_in_mid_vote(rig: Rig, voting: Voting, strike: Callable[[], object]) -> bool:
    time.sleep(voting.review.chance.uniform(0, 0.02))
    if not (token := voting.in_flight):
        return False
    with frozen(rig.web()):
        time.sleep(ANSWER_SECONDS)
        if unanswered := voting.in_flight == token:
            strike()
    return unanswered
