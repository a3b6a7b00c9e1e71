import pytest
from django.test import Client
from django.urls import reverse

from extraction import urls as extraction_urls
from screening import urls
from screening.accounts import urls as account_urls
from screening.models import Decision
from screening.projects.changes import create_project
from tests.screening.team import Person, ris

ANYONE = """project criteria team uploads pairs judge flag ai confidence screen refill decide undo recall preview figure
    records record export retry-job bulks apply-bulk undo-bulk tags toggle-tag trail export-trail
    texts next-text undo-text text study add-texts match-again text-file match-text remove-text report flow-diagram
    extract outcome read-outcome result trial add-articles article-file remove-article export-entries export-studies
    synthesis analysis analysis-file bias-figure"""
LEADS = """plan-run start-run steer-run pilot choose-ratings lanes pass-on take-back apply-target choose-evidence
    order-sample borrow finish reopen choose-modes conflicts change-tag assess report-word
    protocol new-outcome edit-outcome hide-outcome propose add-trials change-trial keep-analysis"""
ADMINS = "invite revoke change-member add-uploads upload choose-columns bring withdraw manage"
LEADS_AND_ADMINS = "archive download-archive"
SITE_ADMINS = [
    "endpoints",
    "new-endpoint",
    "edit-endpoint",
    "test-endpoint",
    "remove-endpoint",
    "jobs",
    "retry-any-job",
]
OPEN = ["join"]
SIGNED_IN = ["projects", "new-project", "arrivals"]
ARGUMENTS = {"name": "curves", "extension": "svg"}
PROJECT_PATTERNS = [*urls.project_patterns, *extraction_urls.project_patterns]


def address(pattern, **known):
    return reverse(pattern.name, kwargs={name: ARGUMENTS.get(name, 1) for name in pattern.pattern.converters} | known)


def statuses(client, project, names):
    addresses = [address(each, project_id=project.pk) for each in PROJECT_PATTERNS if each.name in names.split()]
    return {send(url).status_code for url in addresses for send in (client.get, client.post)} - {405}


def test_every_url_has_its_audience_listed_here():
    names = [getattr(pattern, "name", None) for pattern in [*urls.urlpatterns, *PROJECT_PATTERNS]]
    listed = [*f"{ANYONE} {LEADS} {ADMINS} {LEADS_AND_ADMINS}".split(), *SITE_ADMINS, *OPEN, *SIGNED_IN]
    assert sorted(filter(None, names)) == sorted(listed)


def test_every_account_url_has_its_audience_listed_here(lead):
    visitors = "setup enter sign-in forgotten reset provider provider-return provider-join"
    audiences = dict.fromkeys(visitors.split(), "visitors")
    audiences |= dict.fromkeys(["sign-out", "password", "provider-switch"], "signed in")
    audiences |= dict.fromkeys(["people", "change-person", "reset-link"], "site admins")

    def audience(url):
        if not Client().post(url).headers.get("Location", "").startswith("/sign-in/?next="):
            return "visitors"
        return "site admins" if Person(lead.user, None).client.post(url).status_code == 403 else "signed in"

    assert {pattern.name: audience(address(pattern)) for pattern in account_urls.urlpatterns} == audiences


def test_an_outsider_gets_nothing_even_as_site_admin(project, records, site_admin):
    assert statuses(site_admin.client, project, f"{ANYONE} {LEADS} {ADMINS} {LEADS_AND_ADMINS}") == {404}
    assert project.title not in site_admin.client.get("/").text


def test_a_visitor_is_sent_to_sign_in(project):
    assert statuses(Client(), project, f"{ANYONE} {LEADS} {ADMINS} {LEADS_AND_ADMINS}") == {302}


def test_an_expired_session_is_not_mistaken_for_a_saved_decision(lead):
    assert Client().post(lead.url("decide"), headers={"HX-Request": "true"}).status_code == 401


@pytest.mark.parametrize(
    ("roles", "refused"),
    [({}, f"{LEADS} {ADMINS} {LEADS_AND_ADMINS}"), ({"is_lead": True}, ADMINS), ({"is_admin": True}, LEADS)],
)
def test_each_role_is_refused_the_others_work(lead, roles, refused):
    assert statuses(lead.colleague("Other", **roles).client, lead.project, refused) == {403}


@pytest.mark.parametrize(
    ("roles", "allowed"),
    [({}, ANYONE), ({"is_lead": True}, f"{LEADS} {LEADS_AND_ADMINS}"), ({"is_admin": True}, f"{ADMINS} archive")],
    ids=["reviewer", "lead", "admin"],
)
def test_each_role_is_allowed_its_own_work(lead, roles, allowed):
    assert 403 not in statuses(lead.colleague("Other", **roles).client, lead.project, allowed.replace("criteria", ""))


def test_only_a_lead_changes_the_criteria(reviewer):
    assert reviewer.post("criteria", title="Mine", question="Mine?").status_code == 403
    assert "Mine" not in reviewer.text("criteria")


def test_only_a_site_admin_chooses_where_the_server_connects(lead):
    patterns = [pattern for pattern in urls.urlpatterns if getattr(pattern, "name", "") in SITE_ADMINS]
    assert {lead.client.post(address(pattern)).status_code for pattern in patterns} == {403}


def test_another_projects_things_cannot_be_reached_through_ones_own(lead, records, site_admin):
    other = Person(site_admin.user, create_project(owner=site_admin.user, title="Other", question="Why?").project)
    other.upload(("search.ris", ris()))
    assert other.get("record", records[0].pk).status_code == 404
    assert other.decide(records[0].pk, "exclude").status_code == 404
    assert other.post("withdraw", records[0].upload_id).status_code == 404
    assert other.post("change-member", lead.member.pk, remove="").status_code == 404
    assert not Decision.objects.exists()


def test_pages_forbid_outside_content_and_caching(lead):
    headers = lead.get("project").headers
    assert headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert "no-store" in headers["Cache-Control"]
