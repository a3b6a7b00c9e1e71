import re

import pytest
import requests
from django.contrib.auth import get_user
from django.test import Client

from screening.models import User
from tests.screening.accounts.identity_provider import CLIENT_ID, CLIENT_SECRET, OTHER_KEY, Provider
from tests.screening.accounts.steps import PASSWORD, admits, is_in

DETAILS = {"name": "Ada", "email": "ada@example.org"}


@pytest.fixture
def provider(settings):
    with Provider() as running:
        settings.OIDC_ISSUER = running.issuer
        settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = CLIENT_ID, CLIENT_SECRET
        yield running


@pytest.fixture
def switched(lead, provider):
    visit(lead.client)
    lead.client.post("/oidc/switch/", {"password": PASSWORD})
    return lead


@pytest.fixture
def invitation(lead):
    return re.search(r"/join/[\w-]+/", lead.post("invite", invitee="Ada").text)[0]


def way_back(client, onward="/"):
    there = client.get("/oidc/", {"next": onward}).url
    return requests.get(there, allow_redirects=False, timeout=10).headers["Location"]


def visit(client, onward="/"):
    return client.get(way_back(client, onward), follow=True)


def test_without_a_provider_nothing_offers_one(lead, client):
    assert "/oidc/" not in client.get("/sign-in/").text + lead.client.get("/").text
    assert {client.get(path).status_code for path in ("/oidc/", "/oidc/return/")} == {404}


def test_an_invitation_admits_one_newcomer(lead, provider, invitation, client):
    late = Client()
    form = visit(client, invitation).request["PATH_INFO"]
    provider.claims["sub"] = "18"
    visit(late, invitation)
    client.post(form, DETAILS)
    assert get_user(client).memberships.get().project == lead.project
    assert late.post(form, DETAILS | {"email": "late@example.org"}, follow=True).status_code == 404
    assert (User.objects.count(), is_in(late)) == (2, False)
    provider.claims["sub"] = "17"
    visit(late)
    assert get_user(late) == get_user(client)


@pytest.mark.parametrize("verified", [False, True])
def test_an_address_opens_no_account(lead, provider, invitation, client, verified):
    provider.claims |= {"email": lead.user.email, "email_verified": verified}
    assert "No account here" in visit(client).text
    form = visit(client, invitation).request["PATH_INFO"]
    assert "has an account" in client.post(form, DETAILS | {"email": "LEAD@example.org"}).text
    assert (User.objects.count(), is_in(client)) == (1, False)


def test_switching_takes_the_password_and_replaces_it(lead, provider):
    assert "ada@example.org" in visit(lead.client).text
    lead.client.post("/oidc/switch/", {"password": "wrong"})
    assert admits(PASSWORD)
    lead.client.post("/oidc/switch/", {"password": PASSWORD})
    assert (is_in(lead.client), admits(PASSWORD)) == (True, False)


def test_the_account_follows_the_person_through_a_change_of_address(switched, provider, client):
    provider.claims["email"] = "married@example.org"
    assert visit(client, switched.url("team")).request["PATH_INFO"] == switched.url("team")
    assert get_user(client) == switched.user


@pytest.mark.parametrize("onward", ["https://example.org/", "//example.org/", "sign-out"])
def test_signing_in_leads_only_to_this_site(switched, client, onward):
    assert client.get(way_back(client, onward)).url == "/"


@pytest.mark.parametrize(
    "wrong", [{"aud": "another site"}, {"iss": "another"}, {"exp": 1}, {"nonce": "old"}, {"sub": ""}]
)
def test_a_token_that_is_not_for_this_sign_in_is_refused(switched, provider, client, wrong):
    provider.claims |= wrong
    assert "did not work" in visit(client).text


def test_a_token_signed_by_another_key_is_refused(switched, provider, client):
    provider.key = OTHER_KEY
    assert "did not work" in visit(client).text


def test_the_way_back_works_only_in_the_browser_that_left(switched, client):
    assert "did not work" in client.get(way_back(Client()), follow=True).text


def test_the_provider_is_asked_again_within_a_day(invitation, switched, provider):
    returning, newcomer = Client(), Client()
    visit(returning)
    provider.claims["sub"] = "18"
    newcomer.post(visit(newcomer, invitation).request["PATH_INFO"], DETAILS)
    for client in switched.client, returning, newcomer:
        assert is_in(client)
        assert client.session.get_expiry_age() < 24 * 60 * 60


def test_a_deactivated_person_stays_out(switched, client):
    User.objects.update(is_active=False)
    assert "deactivated" in visit(client).text


def test_one_identity_opens_one_account(switched, reviewer):
    assert "Another account" in visit(reviewer.client).text


def test_a_provider_that_is_down_leaves_passwords_working(lead, provider, client):
    provider.__exit__()
    assert "did not work" in client.get("/oidc/", follow=True).text
    assert admits(PASSWORD)
