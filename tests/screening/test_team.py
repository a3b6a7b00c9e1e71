import re

import pytest
from django.test import Client
from django.utils import timezone
from sklearn.metrics import cohen_kappa_score

from screening.models import Decision, Invitation, Member, User
from screening.projects.agreement import agreements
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


@pytest.mark.parametrize("change", [{"remove": ""}, {"is_lead": "on"}])
def test_a_former_admin_cannot_come_back_by_a_link_that_they_kept(lead, client, change):
    admin = lead.colleague("Admin", is_admin=True)
    link = invite(admin, is_admin="on")
    assert "invitations are revoked" in lead.post("change-member", admin.member.pk, **change).text
    assert client.post(link, ACCOUNT).status_code == 404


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


def test_withdrawn_votes_go_back_to_the_queue_and_stay_in_the_trail(lead, reviewer, few, dual):
    third = lead.colleague("Third")
    reviewer.decide(few[0], "include")
    third.decide(few[0], "exclude")
    reviewer.bulk("exclude", few[1:3])
    assert "withdrew their 3 decisions" in lead.post("change-member", reviewer.member.pk, remove="withdraw").text
    assert [record.status for record in lead.records()[:3]] == ["pending", "unread", "unread"]
    assert lead.hand()[0] == few[0]
    assert Decision.objects.filter(reviewer=reviewer.user).count() == 3


def test_only_a_lead_withdraws_votes(lead, reviewer):
    admin = lead.colleague("Admin", is_admin=True)
    assert "Only a lead" in admin.post("change-member", reviewer.member.pk, remove="withdraw").text
    assert reviewer.member


def test_the_last_reviewer_is_not_left_waiting_for_a_second_vote(lead, reviewer, few, dual):
    lead.decide(few[0], "include")
    assert "one vote now settles" in lead.post("change-member", reviewer.member.pk, remove="").text
    assert lead.records()[0].status == "include"


def test_agreement_is_cohens_kappa_on_first_votes(lead, reviewer, few, dual):
    one, other = "iiieeeeemeie", "iieeeeieiemi"
    choices = {"i": "include", "e": "exclude", "m": "maybe"}
    for record, first, second in zip(few, one, other, strict=True):
        lead.decide(record, choices[first], seconds=10)
        reviewer.decide(record, choices[second], seconds=20)
        reviewer.decide(record, choices[first])
    [agreement] = [each for each in agreements(lead.member, "abstract") if each.other]
    assert agreement.kappa == pytest.approx(cohen_kappa_score([c == "e" for c in one], [c == "e" for c in other]))
    assert (agreement.records, agreement.share) == (12, 0.75)
    page = lead.text("team")
    assert all(text in page for text in ("Lead and Reviewer", "75%", f"{agreement.kappa:.2f}", "10 s", "20 s"))
    assert "Lead and Reviewer" not in reviewer.text("team")


def test_agreement_leaves_out_votes_that_were_not_blind_bulk_votes_and_rulings(lead, reviewer, few):
    for person in (lead, reviewer):
        person.decide(few[0], "include")
    lead.post("choose-modes", abstract="dual", text="dual")
    lead.decide(few[1], "include")
    reviewer.bulk("include", [few[1]])
    for person, choice in (reviewer, "include"), (lead.colleague("Third"), "exclude"):
        person.decide(few[2], choice)
    lead.rule("abstract", "include")
    pairs = [(each.one, each.other, each.records) for each in agreements(lead.member, "abstract") if each.other]
    assert pairs == [("Reviewer", "Third", 1)]


def test_time_left_counts_both_votes(lead, reviewer, few, dual):
    for record in few[:5]:
        reviewer.decide(record, "exclude", seconds=60)
    assert re.search(r"19 min.*For 19 more votes", lead.text("team"))
