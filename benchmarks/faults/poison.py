"""A job that kills its worker every time, as one does that needs more memory than there is."""

import time

from benchmarks.faults.findings import Findings
from benchmarks.faults.review import FAILED, PATIENCE, Review
from benchmarks.faults.rigs import Rig
from benchmarks.faults.striking import frozen
from benchmarks.faults.work import Importing, Refitting
from tests.site import eventually

RECORDS = 100
MOST_KILLS = 5
QUIET_SECONDS = 5
WAITING = "screening_upload WHERE state = 'waiting'"
CLAIM = "SELECT claim FROM screening_job WHERE kind = 'import' AND claim IS NOT NULL"


def poisoned_job(rig: Rig, seed: str) -> Findings:
    review, killed = Review(rig, RECORDS, seed), set[object]()
    findings, importing = review.findings, Importing(review)

    def given_up() -> bool:
        if set(rig.query(CLAIM)) - killed:
            with frozen(rig.workers()):
                killed.update(rig.query(CLAIM))
                rig.kill_workers()
            rig.revive()
        return bool(rig.query(FAILED)) or len(killed) > MOST_KILLS or not review.count(WAITING)

    eventually(given_up, PATIENCE)
    time.sleep(QUIET_SECONDS)
    findings.struck.append(f"import killed its worker {len(killed)} times")
    aside = "worker died" in review.lead.page("import/") and not review.runs("import")
    findings.require(aside and 1 < len(killed) <= MOST_KILLS, "the job was not set aside")
    importing.look()
    review.finish_jobs()
    importing.check()
    Refitting(review).check()
    return findings
