import re

from django.test import Client
from django.utils import timezone

from screening.models import Invitation, Member, User
from tests.screening.test_accounts import ACCOUNT


def invite(admin, **roles):
    return re.search(r"/join/[\w-]+/", admin.post("invite", invitee="A colleague", **roles).text)[0]


def test_a_link_admits_one_person_with_its_roles(lead, client):
    link = invite(lead, is_lead="on")
    client.post(link, ACCOUNT)
    member = Member.objects.get(user__email="first@example.org")
    assert (member.is_lead, member.is_admin, member.user.is_site_admin) == (True, False, False)
    assert Client().post(link, ACCOUNT | {"email": "second@example.org"}).status_code == 404


def test_the_link_is_shown_once_and_not_stored(lead):
    link = invite(lead)
    assert link not in lead.text("team")
    assert link.split("/")[2] not in str(Invitation.objects.values().get())


def test_someone_with_an_account_joins_with_it(lead, site_admin):
    link = invite(lead)
    site_admin.client.get(link)
    assert site_admin.get("project").status_code == 404
    site_admin.client.post(link)
    assert site_admin.get("project").status_code == 200


def test_an_address_that_has_an_account_cannot_be_taken_over(lead, client):
    assert "sign in instead" in client.post(invite(lead), ACCOUNT | {"email": "LEAD@example.org"}).text
    assert User.objects.count() == Invitation.objects.count() == 1


def test_a_member_who_tries_the_link_does_not_use_it_up(lead):
    lead.client.post(invite(lead))
    assert Invitation.objects.exists()


def test_revoked_and_expired_links_admit_no_one(lead, client):
    revoked, expired = invite(lead), invite(lead)
    lead.post("revoke", Invitation.objects.earliest("pk").pk)
    assert (client.get(revoked).status_code, client.get(expired).status_code) == (404, 200)
    Invitation.objects.update(expires_at=timezone.now())
    assert client.get(expired).status_code == 404


def test_a_project_keeps_an_admin_and_a_lead(lead):
    for change in ({"is_admin": "on"}, {"is_lead": "on"}, {"remove": ""}):
        assert "at least one admin and one lead" in lead.post("change-member", lead.member.pk, **change).text
    assert lead.member.is_admin and lead.member.is_lead


def test_a_removed_member_leaves_their_decisions_and_frees_their_cards(lead, reviewer, records):
    first, second = reviewer.hand()
    reviewer.decide(first, "include", hand=second)
    lead.post("change-member", reviewer.member.pk, remove="")
    assert reviewer.get("screen").status_code == 404
    assert second in lead.hand()
    assert [row["reviewer"] for row in lead.export(status="include")] == ["Reviewer"]
