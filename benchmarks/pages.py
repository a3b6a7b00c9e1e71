"""Every page of a large project, deep in dual screening: python -m benchmarks.pages [--reviews FOLDER] [--records N]

Two reviewers have both voted on two fifths of the records, and fifty trials have been read. Pages are asked for inside
this process, so times leave out the web server. Exits 0 when all meet the goal.
"""

import argparse
import os
import sys
import uuid
from pathlib import Path

import django
import numpy as np

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.conf import settings
from django.core.management import call_command
from django.db import transaction

import extraction.urls
import screening.urls
from benchmarks.corpus import add_reviews_argument, corpus
from benchmarks.timing import milliseconds
from extraction.studies.listing import trials
from screening.jobs.requests import request_refit
from screening.models import Decision, Mode, Record, User
from screening.projects.changes import create_project
from screening.queue.settling import settle
from tests.extraction import desk
from tests.extraction.trials import article
from tests.screening.team import Person, work

GOAL_MS = 200
TRIALS = 50
READ, SLIPS = 0.4, 0.02  # Shares of the records, and of the votes.
DOWNLOADS = {"report-word", "export-trail", "download-archive"}


def seeded(folder: Path | None, count: int) -> Person:
    records = corpus(folder, count)
    user = User.objects.create_user(email="lead@example.org", name="Lead")
    lead = Person(user, create_project(owner=user, title="Benchmark", question=records.criteria).project)
    reviewers = [lead.colleague(name).user for name in ("First", "Second")]
    lead.post("choose-modes", abstract=Mode.DUAL, text=Mode.DUAL)
    lead.upload(("records.csv", records.write(settings.DATA / "records.csv").read_bytes()))
    fit, chance = lead.fit, np.random.default_rng(0)
    read = fit.review.ids[fit.queue[: int(READ * count)]].tolist()
    votes = (
        Decision(
            token=uuid.uuid4(),
            project=lead.project,
            record_id=record,
            reviewer=reviewer,
            mode=Mode.DUAL,
            choice="include" if records.labels[record - 1] != (chance.random() < SLIPS) else "exclude",
            ai_vote="exclude",
            seconds=20,
        )
        for record in read
        for reviewer in reviewers
    )
    with transaction.atomic():
        Decision.objects.bulk_create(votes, 500)
        settle(read)
        request_refit(lead.project)
    work()
    return lead


def with_trials(lead: Person) -> dict[str, object]:
    """Adds invented trials and reads an outcome from them. Returns a value for each part of an address."""
    desk.add_trials(lead, **{f"Trial {n}": article(f"ward {n}", 3 + n % 11, 9 + n % 13) for n in range(TRIALS)})
    outcome = desk.add_outcome(lead)
    desk.read(lead, outcome)
    record = Record.objects.sought(lead.project).earliest("pk")
    return {"record_id": record.pk, "outcome_id": outcome.pk, "key": trials(lead.project)[0].key}


def timings(lead: Person) -> dict[str, float]:
    """The median of three, for each address that answers with a page."""
    parts, times = with_trials(lead), {}
    for pattern in [*screening.urls.project_patterns, *extraction.urls.project_patterns]:
        if set(pattern.pattern.converters) <= set(parts) and pattern.name not in DOWNLOADS:
            url = lead.url(pattern.name, *map(parts.get, pattern.pattern.converters))
            if lead.client.get(url).status_code == 200:
                times[pattern.name] = milliseconds(lambda url=url: lead.client.get(url), 3)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_reviews_argument(parser)
    parser.add_argument("--records", type=int, default=50_000)
    options = parser.parse_args()
    settings.ALLOWED_HOSTS.append("testserver")
    call_command("migrate", verbosity=0)
    times = timings(seeded(options.reviews, options.records))
    for name, time in sorted(times.items(), key=lambda item: item[1]):
        print(f"{name:16}{time:7.0f} ms")
    slow = [name for name, time in times.items() if time > GOAL_MS]
    print(f"{len(times) - len(slow)} of {len(times)} pages within {GOAL_MS} ms; slowest {max(times.values()):.0f} ms")
    sys.exit(bool(slow))


if __name__ == "__main__":
    main()
