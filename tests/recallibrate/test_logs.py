import io
import logging
import os
import re
from pathlib import Path

import pytest
from django.db import transaction
from django.test import Client

from recallibrate import error_files
from recallibrate.logs import Discreet
from screening.accounts import links
from screening.jobs import running
from screening.jobs.requests import request_refit
from screening.models import Job, User

PRIVATE = "zebrafish"


@pytest.fixture
def log(caplog, settings, tmp_path):
    settings.DATA = tmp_path
    for name in "recallibrate", "screening":
        caplog.set_level(logging.INFO, name)
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(Discreet())
    logging.root.addHandler(handler)
    yield handler.stream.getvalue
    logging.root.removeHandler(handler)


def named(log):
    return set(map(Path, re.findall("In full, and private: (.*)", log)))


def fail_in_the_database(*arguments, **more):
    """PostgreSQL quotes the row that it refuses, and the second error quotes what it likes."""
    try:
        with transaction.atomic():
            User.objects.bulk_create([User(email=f"{PRIVATE}@example.org") for _ in range(2)])
    except Exception as error:
        raise ValueError(f"{PRIVATE}: {error}") from error


def test_a_request_is_logged_with_its_duration_and_without_its_token_or_search(lead, log, monkeypatch):
    link = links.reset_path(lead.user)
    lead.get("records", q=PRIVATE)
    stranger = Client(enforce_csrf_checks=True, raise_request_exception=False)
    stranger.post(link)
    stranger.get(f"/{PRIVATE}/")
    stranger.get(link, headers={"Host": PRIVATE})
    monkeypatch.setattr("screening.accounts.passwords.Reset.get_user", fail_in_the_database)
    assert stranger.get(link).status_code == 500

    assert f"GET /projects/{lead.project.pk}/records/ 200 " in log()
    assert "GET /password/reset/<uidb64>/<token>/ 500" in log()
    assert all(part in log() for part in (" ms\n", "IntegrityError", "in fail_in_the_database", "ValueError"))
    assert PRIVATE not in log()
    assert link.split("/")[-2] not in log() + "".join(file.read_text() for file in named(log()))


def test_a_job_is_logged_with_its_duration_and_without_its_data(project, log, monkeypatch):
    for handler in running.handler_of, lambda kind: fail_in_the_database:
        monkeypatch.setattr(running, "handler_of", handler)
        request_refit(project)
        running.run(Job.objects.get().pk)
    assert f"(refit, project {project.pk}) ran for " in log()
    assert "failed after" in log()
    assert PRIVATE not in log()


def test_a_librarys_line_keeps_its_wording_and_numbers(log):
    library = logging.getLogger("library")
    library.warning("Lost %s after %d tries (%r)", PRIVATE, 3, ConnectionResetError(104, PRIVATE))
    library.warning("Task %(name)s failed", {"name": PRIVATE})
    library.warning(f"Exception while serving /join/{PRIVATE}/")
    assert "Lost … after 3 tries ('ConnectionResetError" in log()
    assert (len(named(log())), PRIVATE in log()) == (3, False)


def test_an_errors_message_is_kept_for_a_week_in_one_private_file_without_keys(log, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-invented-key")
    for attempt in range(3):
        try:
            float(f"{PRIVATE} {attempt} sk-invented-key")
        except ValueError:
            logging.getLogger("screening").exception("It failed")
    (file,) = named(log())
    assert f"could not convert string to float: '{PRIVATE} 2 <OPENAI_API_KEY>'" in file.read_text()
    assert (file.stat().st_mode & 0o77, PRIVATE in log()) == (0, False)
    error_files.forget_old()
    os.utime(file, (0, file.stat().st_mtime - 8 * 24 * 60 * 60))
    error_files.forget_old()
    assert not file.exists()
