"""Many reviewers at once: python -m benchmarks.crowd [--reviews FOLDER] [--site production|embedded] [--dual]

Each votes truthfully once a second, on one project, while the workers refit and embed. A wait counts from when the vote
was due, so a site that falls behind cannot hide it. Exits 0 with no error, no vote lost, and a p95 within the goal.
"""

import argparse
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
import numpy as np

from benchmarks.corpus import add_reviews_argument, corpus
from benchmarks.timing import p95
from benchmarks.visitor import Visitor
from tests.cluster import Cluster
from tests.site import Site

GOAL_MS = 100
SITES = {"production": partial(Cluster, one_session=True), "embedded": lambda data: Site("serve", "--data", data)}


@dataclass
class Shift:
    waits: list[float] = field(default_factory=list)
    records: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def screen(reviewer: Visitor, labels: list[bool], begin: float, seconds: int) -> Shift:
    shift = Shift()
    for due in begin + np.arange(seconds):
        time.sleep(max(0, due - time.monotonic()))
        try:
            if not reviewer.hand:
                shift.errors.append("no card")
                reviewer.sit_down()
            record = reviewer.hand[0]
            reviewer.decide("include" if labels[int(record) - 1] else "exclude")  # A new site numbers from 1.
        except (AssertionError, httpx2.HTTPError) as error:
            shift.errors.append(repr(error))
        else:
            shift.waits.append(1000 * (time.monotonic() - due))
            shift.records.append(record)
    return shift


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_reviews_argument(parser)
    parser.add_argument("--site", choices=SITES, default="production")
    parser.add_argument("--dual", action="store_true", help="two blind votes on each record")
    for name, default in {"records": 50_000, "reviewers": 50, "seconds": 300}.items():
        parser.add_argument(f"--{name}", type=int, default=default, metavar="N", help=f"default: {default}")
    options = parser.parse_args()
    records, chance = corpus(options.reviews, options.records), random.Random(0)

    with TemporaryDirectory() as scratch, SITES[options.site](Path(scratch, "data")) as site:
        lead = Visitor(site.link)
        lead.create_project(records.criteria)
        team = [lead.invite(f"Reviewer {number}") for number in range(options.reviewers)]
        if options.dual:
            lead.post(lead.project + "team/modes/", abstract="dual", text="dual")
        lead.upload(records.write(Path(scratch, "records.csv")))
        for reviewer in team:
            reviewer.sit_down()
        begins = [time.monotonic() + 1 + chance.random() for _ in team]
        with ThreadPoolExecutor(len(team)) as pool:
            shifts = list(
                pool.map(lambda one, begin: screen(one, records.labels, begin, options.seconds), team, begins)
            )
        read = sum(row["decision"] != "unread" for row in lead.export())

    waits, errors = [wait for each in shifts for wait in each.waits], Counter(e for each in shifts for e in each.errors)
    votes = Counter(record for each in shifts for record in each.records)
    second_looks = {record for reviewer in team for record in reviewer.second_looks}
    too_often = sum(count > 1 + (options.dual or record in second_looks) for record, count in votes.items())
    for error, count in errors.items():
        print(f"{count} × {error}")
    print(
        f"crowd: {len(team)} reviewers, {len(waits):,} votes on the {options.site} site: median {np.median(waits):.0f} "
        f"ms, p95 {p95(waits):.0f} ms (goal {GOAL_MS}), worst {max(waits):.0f} ms; {errors.total()} errors, "
        f"{len(votes) - read} records lost, {too_often} dealt too often"
    )
    sys.exit(bool(errors or too_often or read != len(votes) or p95(waits) >= GOAL_MS))


if __name__ == "__main__":
    main()
