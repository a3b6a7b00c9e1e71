import re
from types import SimpleNamespace

import pytest
from django.test import Client

from screening.accounts import links
from screening.archive import stand_ins
from screening.models import User
from tests.screening.accounts.steps import NEW, PASSWORD, admits, is_in, reset


def change(admin, person, how):
    return admin.client.post(f"/people/{person.user.pk}/", {"change": how}, follow=True)


def test_an_admins_link_is_shown_once_and_sets_the_password(lead, site_admin, client):
    page = site_admin.client.post(f"/people/{lead.user.pk}/reset/", follow=True).text
    link = re.search(r'value="(http[^"]+)"', page)[1]
    assert link not in site_admin.client.get("/people/").text
    reset(client, link)
    assert admits(NEW)


def test_deactivation_closes_every_way_in(lead, site_admin):
    lead.post("invite", invitee="A second account")
    assert lead.project.invitations.exists()
    lead.user.tokens.create(name="Script", expires_at=lead.project.invitations.get().expires_at)
    page = change(site_admin, lead, "deactivate").text
    assert not lead.user.tokens.exists()
    assert (is_in(lead.client), admits(PASSWORD), lead.project.invitations.exists()) == (False, False, False)
    assert "no longer works" in reset(Client(), links.reset_path(lead.user)).text
    assert "only admin of 1 of their projects" in page


def test_reactivation_does_not_bring_old_sessions_back(lead, reviewer, site_admin):
    change(site_admin, lead, "deactivate")
    change(site_admin, lead, "reactivate")
    assert (is_in(lead.client), is_in(reviewer.client), admits(PASSWORD)) == (False, True, True)


@pytest.mark.parametrize("how", ["demote", "deactivate"])
def test_the_last_active_admin_stays(lead, site_admin, how):
    change(site_admin, lead, "promote")
    change(site_admin, lead, "deactivate")
    assert "at least one admin" in change(site_admin, site_admin, how).text
    change(site_admin, lead, "reactivate")
    assert change(site_admin, site_admin, how).status_code == 200
    assert list(User.objects.filter(is_site_admin=True, is_active=True)) == [lead.user]


def test_no_one_else_grants_themselves_the_role(lead):
    assert change(lead, lead, "promote").status_code == 403


def test_the_page_lists_everyone_in_a_constant_number_of_queries(lead, site_admin, django_assert_max_num_queries):
    for number in range(10):
        lead.colleague(f"<b>{number}")
    with django_assert_max_num_queries(3):
        assert site_admin.client.get("/people/").text.count("&lt;b&gt;9@example.org") == 1


def test_deactivating_one_of_two_reviewers_leaves_no_record_waiting_for_them(lead, reviewer, site_admin, dual, few):
    lead.decide(few[0], "include")
    assert "one vote now settles" in change(site_admin, reviewer, "deactivate").text
    assert lead.records()[0].status == "include"
    assert lead.project.events.latest("pk").actor == site_admin.user


def test_an_archives_stand_in_is_neither_listed_nor_reactivated(site_admin):
    stand_ins.create(7, [SimpleNamespace(id=1, name="Grace")])
    assert "Grace" not in site_admin.client.get("/people/").text
    assert change(site_admin, SimpleNamespace(user=User.objects.get(name="Grace")), "reactivate").status_code == 404


def test_a_spent_link_says_so(lead):
    assert "has been used" in Client().get(f"/enter/{lead.user.pk}/spent/", follow=True).text
    assert "no longer works" in Client().get("/setup/spent/", follow=True).text
