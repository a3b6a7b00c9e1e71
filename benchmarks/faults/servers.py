"""Faults of the production site's Redis and PostgreSQL."""

import time

from redis import Redis

from benchmarks.faults.findings import Findings
from benchmarks.faults.review import Review
from benchmarks.faults.rigs import Production
from benchmarks.faults.striking import in_mid_work
from benchmarks.faults.voting import Voting

AWAY_SECONDS = 5


def restart(rig: Production, seed: str, server: str) -> Findings:
    """It crashes, and stays away long enough for every process to meet its absence."""

    def stay_away(review: Review, voting: Voting) -> None:
        before = len(voting.acknowledged)
        time.sleep(AWAY_SECONDS)
        votes, refused = len(voting.acknowledged) - before, len(voting.refusals)
        review.findings.struck.append(f"{votes} votes saved and {refused} refused while it was away")

    return in_mid_work(rig, seed, rig.cluster[server].kill, stay_away)


def flush_redis(rig: Production, seed: str) -> Findings:
    """Again and again, as a message is in Redis for a moment only."""
    with Redis.from_url(rig.cluster["redis"].url) as redis:
        removed: list[int] = []

        def flush() -> None:
            removed.append(redis.pipeline().dbsize().flushall().execute()[0])

        def keep_flushing(review: Review, voting: Voting) -> None:
            for _ in range(100 * AWAY_SECONDS):
                flush()
                time.sleep(0.01)
            review.findings.require(sum(removed), "Redis held nothing to lose")
            review.findings.struck.append(f"{sum(removed)} keys flushed")

        return in_mid_work(rig, seed, flush, keep_flushing)
