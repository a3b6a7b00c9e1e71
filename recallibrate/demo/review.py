"""The demo project, made by the same steps that a user would take."""

import uuid
from dataclasses import replace

from django.core.files.base import ContentFile

from calibration.sampling import share_for
from recallibrate.demo import studies, trials
from screening.accounts.links import entry_path
from screening.jobs import running, sweep
from screening.models import Record, User
from screening.projects.changes import change_rules, create_project
from screening.queue.dealing import deal
from screening.queue.deciding import decide
from screening.references.writing import write_ris
from screening.uploads.receiving import receive

RECORDS = 600
READ = 90
SAMPLE = 30


def create() -> str:
    """Returns the path that signs its visitor in."""
    user = User.objects.create_superuser(email="demo@example.org", name="Demo user")
    member = create_project(
        owner=user,
        title=studies.TITLE,
        question=studies.QUESTION,
        inclusion=studies.INCLUSION,
        exclusion=studies.EXCLUSION,
    )
    project = member.project
    project.seed = 0  # The same review every time.
    project.include_terms = ["music", "anxiety", "surgery", "randomi*"]
    project.exclude_terms = ["children", "adolescents", "infants", "review", "survey", "case series"]
    project.save()

    invented = {reference.title: (reference, reason) for reference, reason in studies.invent(RECORDS)}
    # Many of the titles are alike. Each gets a volume and page of its own, or they would be taken for duplicates.
    cited = (
        replace(reference, source="ris", fields={"VL": [str(number)], "SP": [str(20 + number)]})
        for number, (reference, _) in enumerate(invented.values(), 1)
    )
    ris = "".join(write_ris((reference, {}) for reference in cited))
    receive(member, ContentFile(ris.encode(), name="invented-search.ris"))
    _work("files")
    reasons = {record: invented[title][1] for record, title in Record.objects.of(project).values_list("pk", "title")}
    share = share_for(sorted(reasons), project.seed, SAMPLE)
    change_rules(member, f"Ordered a random sample of {SAMPLE} records.", sample_share=share)

    while project.decisions.count() < READ:
        _work("fit")
        for entry in deal(member).new:
            reason = reasons[entry.record]
            choice = "exclude" if reason else "include"
            decide(member, token=uuid.uuid4(), record=entry.record, choice=choice, reason=reason)
    _work("fit")
    trials.add(member, lambda: _work("files"))
    return entry_path(user)


def _work(queue: str) -> None:
    """The workers have not started yet."""
    for job in sweep.unsent([queue]):
        running.run(job.pk)
