"""Project archives, taken into a scratch database as the job does it."""

import logging
import os
from pathlib import Path

import django

from benchmarks.fuzz.references import packed, unpacked
from benchmarks.fuzz.trials import Target
from tests.llm.scripted import ScriptedServer


def archive(folder: Path) -> Target:
    os.environ.pop("DATABASE_URL", None)
    os.environ.update(DJANGO_SETTINGS_MODULE="recallibrate.settings", RECALLIBRATE_DATA=str(folder / "data"))
    django.setup()
    from django.core.files.base import ContentFile
    from django.core.management import call_command
    from django.db import transaction
    from django.test.utils import setup_test_environment

    from screening.archive import arriving
    from screening.jobs.running import Claim
    from screening.models import User
    from screening.projects.changes import create_project
    from screening.validation import Refused
    from tests.screening.archive import moving
    from tests.screening.archive.test_moving import fill
    from tests.screening.team import QUESTION, Person

    setup_test_environment()
    call_command("migrate", verbosity=0)
    user = User.objects.create_superuser(email="lead@example.org", name="Lead")
    lead = Person(user, create_project(owner=user, title="Music", question=QUESTION).project)
    with ScriptedServer() as server:
        fill(lead, lead.colleague("Reviewer"), lead.add_endpoint(server.base_url), server)
    files = moving.entries(moving.download(lead))
    logging.getLogger(arriving.__name__).addFilter(_raise_what_is_logged)

    def take_in(data: bytes) -> object:
        changed = data.partition(b"\n")[0]
        others = {name: content for name, content in files.items() if name.encode() != changed}
        with transaction.atomic():
            project = arriving.receive(user, ContentFile(packed(data, others), "moved.zip")).project
            arriving.unpack(Claim(project.jobs.get()))
            cause = user.arrivals.get().cause
            transaction.set_rollback(True)
        if cause:
            raise Refused(cause)
        return None

    # Each input is one of the archive's tables, its manifest or a stored fit, and the rest is added unchanged.
    return Target(take_in, [unpacked({name: content}) for name, content in files.items()], (Refused,), [b"[", b'{"a":'])


def _raise_what_is_logged(record: logging.LogRecord) -> bool:
    """The job turns any exception into a message, which would hide it here."""
    if record.exc_info and record.exc_info[1]:
        raise record.exc_info[1]
    return True
