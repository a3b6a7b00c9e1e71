"""People who use the site through its pages, and the invented review that they screen."""

import csv
import io
import re
import uuid

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from recallibrate.demo import studies
from screening.jobs import kinds, running, sweep
from screening.models import Endpoint, Job, Member, Record, User
from screening.references.writing import write_ris
from screening.scoring.fits import latest_fit

QUESTION = studies.QUESTION
STUDIES = studies.invent(200)
ELIGIBLE = {reference.authors[0] for reference, reason in STUDIES if not reason}


def ris(some=STUDIES):
    return "".join(write_ris((reference, {}) for reference, _ in some)).encode()


def eligible(record):
    return record.authors[0] in ELIGIBLE


def work(skip=(Job.Kind.EMBED,)):
    """Do what the workers would, until nothing waits. Embeddings need a download, so they are left out."""
    while jobs := [job for job in sweep.unsent(kinds.QUEUES) if job.kind not in skip]:
        for job in jobs:
            running.run(job.pk)
    assert not Job.objects.filter(error__contains="unexpected")


def dealt(response):
    assert response.status_code == 200
    return [int(record) for record in re.findall(r'data-record="(\d+)"', response.text)]


def table(response):
    return list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"), newline="")))


class Person:
    def __init__(self, user, project):
        self.user, self.project, self.client = user, project, Client()
        self.client.force_login(user)

    @property
    def member(self):
        return Member.objects.get(user=self.user, project=self.project)

    @property
    def fit(self):
        work()
        return latest_fit(self.project)

    def colleague(self, name, **roles):
        user = User.objects.create_user(email=f"{name.lower()}@example.org", name=name)
        self.project.members.create(user=user, **roles)
        return Person(user, self.project)

    def url(self, name, *arguments):
        return reverse(name, args=[self.project.pk, *arguments])

    def get(self, name, /, *arguments, **query):
        return self.client.get(self.url(name, *arguments), query)

    def post(self, name, /, *arguments, **data):
        return self.client.post(self.url(name, *arguments), data, follow=True)

    def text(self, name, /, *arguments, **query):
        """A page once the workers are idle, with its white space folded."""
        work()
        return " ".join(self.get(name, *arguments, **query).text.split())

    def upload(self, *files):
        self.post("add-uploads", files=[SimpleUploadedFile(name, content) for name, content in files])
        work()

    def records(self):
        return list(Record.objects.of(self.project).order_by("pk"))

    def hand(self):
        return dealt(self.get("screen"))

    def decide(self, record, choice, **more):
        return self.post("decide", **{"record": record, "choice": choice, "token": uuid.uuid4(), **more})

    def settle(self, record, choice):
        """Decide on the record's own page, having seen the decisions that it shows."""
        seen = re.search(r'name="overrules" value="([^"]*)"', self.get("record", record).text)[1]
        return self.post("record", record, record=record, token=uuid.uuid4(), choice=choice, overrules=seen)

    def rule(self, stage, choice, **more):
        """On the first conflict that the page shows."""
        seen = dict(
            re.findall(r'name="(token|record|overrules)" value="([^"]*)"', self.get("conflicts", stage=stage).text)[:3]
        )
        return self.client.post(
            f"{self.url('conflicts')}?stage={stage}", seen | {"choice": choice, **more}, follow=True
        )

    def bulk(self, action, ticked=(), query="", **more):
        data = {"token": uuid.uuid4(), "action": action, "ticked": ticked, **more}
        return self.client.post(f"{self.url('apply-bulk')}?{query}", data, follow=True)

    def undo(self, **more):
        return self.post("undo", **{"token": uuid.uuid4(), **more})

    def screen_until(self, done):
        """Decide truthfully on what the queue serves."""
        while not done(self.fit) and (hand := self.hand()):
            for _ in range(4):
                for record in Record.objects.filter(pk__in=hand):
                    hand = dealt(self.decide(record.pk, "include" if eligible(record) else "exclude"))
        work()

    def export(self, **query):
        work()
        return table(self.get("export", "csv", **query))

    def add_endpoint(self, base_url, **more):
        self.client.post(reverse("new-endpoint"), {"name": "Local", "base_url": base_url, "concurrency": 4, **more})
        return Endpoint.objects.latest("pk")

    def plan(self, endpoint, count="", **choices):
        """What the Start button would send, once the page has shown the plan."""
        choices = {"screener": endpoint.pk, "mode": "screener", "count": count, **choices}
        return choices | {"seal": re.search(r'name="seal" value="(\w+)"', self.get("plan-run", **choices).text)[1]}

    def start_run(self, endpoint, count="", **choices):
        return self.post("start-run", **self.plan(endpoint, count, **choices))

    def steer(self, step, **more):
        return self.post("steer-run", step=step, **more)
