import os
import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from tests.cluster import free_port
from tests.screening.accounts.test_settings import load
from tests.site import own_environment


def run(tmp_path, *arguments, **environment):
    environment = own_environment(RECALLIBRATE_DATA=str(tmp_path), **environment)
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://ada:hunter2@db/reviews"),
        ("DATABASE_URL", "postgres://ada:hunter2/x@db/reviews"),
        ("DATABASE_URL", "postgres://ada:hunter2@db"),
        ("REDIS_URL", "hunter2@cache:6379"),
        ("RECALLIBRATE_URL", "reviews.example.org"),
        ("RECALLIBRATE_URL", "https://example.org/reviews"),
        ("RECALLIBRATE_URL", "https://example.org:tls"),
        ("RECALLIBRATE_LOG_LEVEL", "loud"),
        ("RECALLIBRATE_DEBUG", "1"),
        ("RECALLIBRATE_DATA", os.devnull),
    ],
)
def test_a_wrong_setting_is_named_and_no_password_repeated(monkeypatch, name, value):
    monkeypatch.setenv("RECALLIBRATE_URL", "https://reviews.example.org")
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        load(monkeypatch, {})
    assert "hunter2" not in str(refusal.value)


def test_a_command_says_in_a_line_what_is_missing_misspelt_or_out_of_reach(tmp_path):
    assert "set DATABASE_URL and REDIS_URL" in run(tmp_path, "-m", "recallibrate", "web").stderr
    closed = f"postgres://ada:hunter2@127.0.0.1:{free_port()}/reviews"
    ended = run(tmp_path, "-m", "recallibrate", "serve", DATABASE_URL=closed, RECALLIBRATE_MAILHOST="mail")
    warning, refusal = ended.stderr.splitlines()
    assert "Did you mean RECALLIBRATE_MAIL_HOST?" in warning
    assert ("DATABASE_URL" in refusal, "hunter2" in refusal, ended.returncode) == (True, False, 1)


def test_a_site_that_others_can_reach_takes_no_short_key(tmp_path):
    public = {"RECALLIBRATE_URL": "https://reviews.example.org", "RECALLIBRATE_SECRET_KEY": "hunter2"}
    assert "50 characters" in run(tmp_path, "-m", "recallibrate", "backup", tmp_path / "site.zip", **public).stderr


def test_a_mistyped_data_folder_is_not_made(tmp_path):
    ended = run(tmp_path, "-m", "recallibrate", "admin", "ada@example.org", "--data", tmp_path / "typo")
    assert ("there is no site" in ended.stderr, (tmp_path / "typo").exists()) == (True, False)


def test_djangos_checks_for_deployment_pass_behind_tls(tmp_path):
    check = "-m django check --deploy --fail-level WARNING --settings recallibrate.settings"
    checked = run(tmp_path, *check.split(), RECALLIBRATE_URL="https://reviews.example.org")
    assert checked.stdout.strip().endswith("no issues (0 silenced)."), checked.stderr


def test_only_a_request_that_the_proxy_had_without_tls_is_redirected(db, client, settings, monkeypatch):
    for name, value in load(monkeypatch, {"URL": "https://reviews.example.org"}).items():
        if name.startswith("SECURE_"):
            setattr(settings, name, value)
    plain = {"X-Forwarded-Proto": "http"}
    assert client.get("/sign-in/", headers=plain).url == "https://reviews.example.org/sign-in/"
    assert "max-age" in client.get("/sign-in/").headers["Strict-Transport-Security"]
    assert client.get("/healthz", headers=plain | {"Host": "10.0.0.7:8000"}).status_code == 200
