import pytest
from django.urls import reverse

from screening.models import Endpoint
from tests.llm import scripted


def edit(site_admin, endpoint, **changes):
    fields = {"name": "Local", "base_url": endpoint.base_url, "model": endpoint.model, "concurrency": 4}
    return site_admin.client.post(reverse("edit-endpoint", args=[endpoint.pk]), fields | changes, follow=True)


def test_the_key_is_used_but_neither_stored_in_clear_nor_shown(site_admin, endpoint, server):
    assert server.requests[-1].headers["authorization"] == "Bearer sk-invented-key"
    pages = site_admin.client.get(reverse("edit-endpoint", args=[endpoint.pk])).text + edit(site_admin, endpoint).text
    assert server.requests[-1].headers["authorization"] == "Bearer sk-invented-key"
    assert "Works." in pages
    assert "sk-invented-key" not in pages + str(Endpoint.objects.values().get())


def test_a_key_does_not_follow_the_endpoint_to_another_server(site_admin, endpoint):
    with scripted.ScriptedServer() as other:
        edit(site_admin, endpoint, base_url=other.base_url)
    assert other.requests
    assert "sk-invented-key" not in str(other.requests)


def test_an_endpoint_that_fails_its_test_says_why_and_is_not_offered(lead, records, site_admin, server):
    server.vet = lambda request: scripted.error(401, "invalid_api_key")
    assert "key" in site_admin.add_endpoint(server.base_url, model="any").test_result
    assert "No LLM is set up" in lead.text("ai")


@pytest.mark.parametrize("url", ["localhost:8080", "ftp://127.0.0.1", "http://me:secret@127.0.0.1/v1", "http://["])
def test_an_unusable_address_is_refused(site_admin, url):
    page = site_admin.client.post(reverse("new-endpoint"), {"name": "Local", "base_url": url, "concurrency": 4})
    assert "errorlist" in page.text
    assert not Endpoint.objects.exists()


def test_the_environment_supplies_an_endpoint_whose_key_is_never_stored(site_admin, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-from-environment")
    site_admin.client.get(reverse("endpoints"))
    assert not server.requests
    site_admin.client.post(reverse("test-endpoint", args=[Endpoint.objects.get().pk]))
    assert server.requests[-1].headers["authorization"] == "Bearer sk-from-environment"
    assert Endpoint.objects.values_list("model", "sealed_key").get() == (scripted.MODEL, "")


def test_a_changed_secret_key_asks_for_the_api_key_again(site_admin, endpoint, settings):
    settings.SECRET_KEY = "another"
    site_admin.client.force_login(site_admin.user)
    assert "enter the API key again" in edit(site_admin, endpoint).text


def test_an_endpoint_added_from_a_project_leads_back_to_it(site_admin, server):
    fields = {"name": "Local", "base_url": server.base_url, "concurrency": 4}
    added = site_admin.client.post(f"/endpoints/new/?project={site_admin.project.pk}", fields)
    assert added.url == site_admin.url("ai")
