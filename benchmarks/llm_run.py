"""An LLM run's speed, and what faults do to it: python -m benchmarks.llm_run

The real site scores invented records through a scripted server, which says nothing about any model's quality.
Needs Linux, to find the worker that it kills. Exits 0 when every goal holds.
"""

import argparse
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from benchmarks.timing import p95
from benchmarks.visitor import Visitor
from benchmarks.watching import query, workers
from llm import probe
from recallibrate.demo import studies
from screening.references.writing import write_ris
from tests.llm import scripted
from tests.site import NO_EMBEDDINGS, Site, eventually

RECORDS, CONCURRENCY, LATENCY = 5_000, 64, 0.2
GOAL_RATE, GOAL_MS = 0.8 * CONCURRENCY / LATENCY, 50
DECISION_SECONDS = 0.25
FAILING, KILLS = 0.2, 2
PASSING_FAULTS = [
    scripted.error(429, "rate_limit_exceeded"),
    scripted.error(500),
    scripted.error(503),
    scripted.Reply("", status=0),
    scripted.Reply('{"choices": ['),
]
FINAL_FAULTS = [scripted.refusal(), scripted.rambling(), scripted.error(400, "context_length_exceeded")]
FAILED_TITLES = "SELECT title FROM screening_answer JOIN screening_record r ON r.id = record_id WHERE cause != ''"


@contextmanager
def review(server: scripted.ScriptedServer) -> Iterator[tuple[Site, Visitor, Path]]:
    with tempfile.TemporaryDirectory() as scratch, Site("serve", "--data", scratch, **NO_EMBEDDINGS) as site:
        invented = [reference for reference, _ in studies.invent(RECORDS)]
        invented = [replace(each, title=f"{number}: {each.title}") for number, each in enumerate(invented)]
        file = Path(scratch, "search.ris")
        file.write_text("".join(write_ris((reference, {}) for reference in invented)), encoding="utf-8")
        visitor = Visitor(site.link)
        visitor.create_project(studies.QUESTION)
        visitor.upload(file)
        visitor.sit_down()
        visitor.post("/endpoints/new/", name="Scripted", base_url=server.base_url, concurrency=CONCURRENCY)
        server.delay, server.requests = LATENCY, []
        yield site, visitor, Path(scratch, "recallibrate.sqlite3")


def done(database: Path) -> bool:
    [(state, cause)] = query(database, "SELECT state, cause FROM screening_run")
    assert state != "paused", cause
    return state == "done"


def speed() -> tuple[float, float]:
    """Records a second from Start to done, and the 95th percentile of a reviewer's waits meanwhile."""
    with scripted.ScriptedServer() as server, review(server) as (_, visitor, database):
        began, waits = time.perf_counter(), []
        visitor.start_run()
        while not done(database):
            if time.perf_counter() - began > DECISION_SECONDS * len(waits):
                waits.append(1000 * visitor.decide("exclude" if len(waits) % 5 else "include"))
            time.sleep(0.05)
        return RECORDS / (time.perf_counter() - began), p95(waits)


def faults() -> tuple[int, int, int, int]:
    """Records scored, failures left to a person, failures excluded, and final answers that were asked again."""
    chance, settled, latest = random.Random(0), Counter[str](), dict[str, scripted.Reply]()

    def script(record: str) -> scripted.Reply:
        reply = chance.choice(PASSING_FAULTS + FINAL_FAULTS) if chance.random() < FAILING else scripted.answer(0.001)
        if reply not in PASSING_FAULTS and (title := scripted.title_of(record)) != probe.TITLE:
            settled[title] += 1
            latest[title] = reply
        return reply

    with scripted.ScriptedServer() as server, review(server) as (site, visitor, database):
        server.script = script
        for number in range(20):  # Until there is a calibration, the AI excludes nothing at all.
            visitor.decide("include" if number < 5 else "exclude")
        visitor.start_run()
        for kill in range(1, KILLS + 1):
            eventually(lambda kill=kill: len(settled) > RECORDS * kill / (KILLS + 1), 600)
            for worker in workers(site.process.pid):
                os.kill(worker, signal.SIGKILL)
        eventually(lambda: done(database), 600)
        [(scored,)] = query(database, "SELECT count(probability) FROM screening_answer")
        failed = {title for (title,) in query(database, FAILED_TITLES)}
        # By the server's account too, so that a failure stored as a score makes the counts add up to too many.
        failed |= {title for title, reply in latest.items() if reply in FINAL_FAULTS}
        eventually(lambda: "Screening is finished" in visitor.finish_short())
        excluded = {
            row["title"] for row in visitor.export() if (row["decision"], row["decided_by"]) == ("exclude", "AI")
        }
    assert excluded, "The AI excluded nothing, so nothing was checked."
    repeats = settled.total() - len(settled)
    return scored, len(failed - excluded), len(failed & excluded), repeats


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    rate, slow = speed()
    scored, with_people, excluded, repeats = faults()
    print(
        f"{rate:.0f} records/s (goal {GOAL_RATE:.0f}), decisions p95 {slow:.0f} ms (goal {GOAL_MS}); under faults "
        f"{scored} scored + {with_people} with a person of {RECORDS}, {excluded} excluded by a failure, "
        f"{repeats} calls repeated (at most {KILLS * CONCURRENCY} in flight)"
    )
    whole = scored + with_people == RECORDS and not excluded and repeats <= KILLS * CONCURRENCY
    sys.exit(0 if whole and rate >= GOAL_RATE and slow <= GOAL_MS else 1)


if __name__ == "__main__":
    main()
