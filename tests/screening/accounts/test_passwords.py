import re
import socket
import time
from datetime import timedelta
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.contrib.auth.tokens import default_token_generator
from django.test import Client

from screening.accounts import links
from tests.screening.accounts.steps import NEW, NEW_TWICE, PASSWORD, admits, is_in, reset, sign_in
from tests.site import eventually


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def inbox(settings):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        settings.EMAIL_HOST, settings.EMAIL_PORT = probe.getsockname()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.PUBLIC_URL = "https://reviews.example.org"
    server = Controller(Inbox(), settings.EMAIL_HOST, settings.EMAIL_PORT)
    server.start()
    yield server.handler
    server.stop()


def ask(email):
    return Client().post("/password/forgotten/", {"email": email}, follow=True, HTTP_HOST="localhost:9")


def test_a_change_needs_the_old_password_and_signs_out_other_browsers(lead, client):
    sign_in(client)
    client.post("/password/", {"old_password": "wrong", **NEW_TWICE})
    assert is_in(lead.client)
    client.post("/password/", {"old_password": PASSWORD, **NEW_TWICE})
    assert (is_in(client), is_in(lead.client), admits(PASSWORD), admits(NEW)) == (True, False, False, True)


def test_a_mailed_link_names_the_public_address_and_works_once(lead, client, inbox):
    ask("LEAD@example.org")
    [mail] = eventually(lambda: inbox)
    assert mail["To"] == "lead@example.org"
    link = re.search(r"https://reviews.example.org(/password/\S+)", mail.get_content())[1]
    reset(client, link)
    assert (is_in(client), is_in(lead.client), admits(NEW)) == (True, False, True)
    assert "no longer works" in reset(Client(), link).text


def test_asking_reveals_no_account_and_cannot_flood_an_inbox(lead, inbox):
    pages = [ask(email) for email in ["nobody@example.org"] + ["lead@example.org"] * 5]
    assert all("If that address has an account" in page.text for page in pages)
    eventually(lambda: len(inbox) >= 3)
    time.sleep(0.2)
    assert [mail["To"] for mail in inbox] == ["lead@example.org"] * 3


def test_without_mail_the_page_names_the_other_ways(lead):
    page = ask("lead@example.org").text
    assert "Ask a site admin" in page
    assert "on its way" not in page


def test_a_link_lasts_a_day(lead, client, monkeypatch):
    link, now = links.reset_path(lead.user), default_token_generator._now()
    monkeypatch.setattr(default_token_generator, "_now", lambda: now + timedelta(hours=24, minutes=1))
    assert "no longer works" in reset(client, link).text


@pytest.mark.parametrize(
    "link", ["/password/reset/Mg/1-a/", "/password/reset/!/x/", f"/password/reset/{'OTk5' * 9}/x/"]
)
def test_a_made_up_link_does_nothing(lead, client, link):
    assert "no longer works" in reset(client, link).text
