import time

import pytest
from django.test import Client

from screening.accounts import links
from tests.screening.accounts.steps import NEW, PASSWORD, admits, is_in, reset, sign_in


def guess(times=10, email="lead@example.org", client=None):
    return [sign_in(client or Client(), "wrong", email, HTTP_X_FORWARDED_FOR=f"192.0.2.{at}") for at in range(times)]


@pytest.mark.parametrize("email", ["lead@example.org", "nobody@example.org"])
def test_the_eleventh_try_is_refused_alike_whether_or_not_the_account_exists(lead, email):
    pages = guess(5, email) + guess(6, f" {email.upper()}")
    assert ["too many" in page.text for page in pages] == [False] * 10 + [True]


def test_the_right_password_waits_too_but_only_a_quarter_of_an_hour(lead, monkeypatch):
    guess()
    assert not admits(PASSWORD)
    later = time.time() + 15 * 60 + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert admits(PASSWORD)


def test_guesses_at_one_account_cost_others_nothing(lead):
    guess(email="other@example.org")
    assert admits(PASSWORD)


def test_signing_in_clears_the_count(lead):
    for _ in range(2):
        guess(9)
        assert admits(PASSWORD)


def test_an_outsider_cannot_lock_out_a_browser_that_has_signed_in_before(lead, client):
    sign_in(client)
    client.post("/sign-out/")
    guess()
    assert admits(PASSWORD, client)
    assert not admits(PASSWORD)


def test_a_known_browser_has_a_limit_too(lead, client):
    sign_in(client)
    client.post("/sign-out/")
    guess(client=client)
    assert not admits(PASSWORD, client)


def test_being_known_to_one_account_buys_no_tries_at_another(lead, reviewer):
    assert is_in(reviewer.client)
    reviewer.client.post("/sign-out/")
    guess()
    assert not admits(PASSWORD, reviewer.client)


def test_a_reset_link_admits_a_new_browser_and_forgets_the_old_ones(lead, client):
    old = Client()
    sign_in(old)
    guess()
    lead.user.refresh_from_db()
    reset(client, links.reset_path(lead.user))
    client.post("/sign-out/")
    assert admits(NEW, client)
    assert not admits(NEW, old)
