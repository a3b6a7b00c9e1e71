import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from recallibrate import settings

MAIL = {"MAIL_HOST": "smtp.example.org", "MAIL_FROM": "reviews@example.org", "URL": "https://reviews.example.org"}
OIDC = {"OIDC_ISSUER": "https://login.example.org", "OIDC_CLIENT_ID": "site", "OIDC_CLIENT_SECRET": "invented"}


def load(monkeypatch, environment):
    for name, value in environment.items():
        monkeypatch.setenv(f"RECALLIBRATE_{name}", value)
    return runpy.run_path(settings.__file__)


@pytest.mark.parametrize(
    ("more", "tls"),
    [({}, (True, False)), ({"MAIL_PORT": "465"}, (False, True)), ({"MAIL_HOST": "localhost"}, (False, False))],
)
def test_mail_leaves_the_machine_only_over_tls(monkeypatch, more, tls):
    loaded = load(monkeypatch, MAIL | more)
    assert (loaded["EMAIL_USE_TLS"], loaded["EMAIL_USE_SSL"]) == tls


@pytest.mark.parametrize(
    "wrong",
    [{"URL": ""}, {"MAIL_PORT": "tls"}, {"OIDC_CLIENT_SECRET": ""}, {"OIDC_ISSUER": "http://login.example.org"}],
)
def test_a_wrong_setting_is_named(monkeypatch, wrong):
    with pytest.raises(ImproperlyConfigured, match=f"RECALLIBRATE_{next(iter(wrong))}"):
        load(monkeypatch, MAIL | OIDC | wrong)
