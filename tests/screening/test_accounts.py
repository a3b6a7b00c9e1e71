from django.contrib.auth import get_user
from django.core.management import call_command
from django.test import Client

from screening.accounts import links
from screening.models import User

ACCOUNT = {"name": "First", "email": "First@Example.org", "password1": "quiet-river-42", "password2": "quiet-river-42"}


def test_the_setup_link_creates_the_site_admin_once(db, client):
    path = links.setup_path()
    client.post(path, ACCOUNT)
    Client().post(path, ACCOUNT | {"email": "second@example.org"})
    assert list(User.objects.values_list("email", "is_site_admin")) == [("first@example.org", True)]
    assert get_user(client).is_authenticated


def test_a_visitor_without_the_link_cannot_become_admin(db, client):
    client.post("/setup/guess/", ACCOUNT)
    assert not User.objects.exists()
    page = client.get("/", follow=True).text
    assert "no account yet" in page
    assert links.setup_path() not in page


def test_a_weak_password_is_refused(db, client):
    assert "too short" in client.post(links.setup_path(), ACCOUNT | {"password1": "abc", "password2": "abc"}).text


def test_signing_in_ignores_the_case_of_the_address(lead, client):
    assert "do not match" in client.post("/sign-in/", {"username": "lead@example.org", "password": "wrong"}).text
    client.post("/sign-in/", {"username": "LEAD@example.org", "password": "a long password"})
    assert get_user(client) == lead.user


def test_an_entry_link_works_once(db):
    user = User.objects.create_user(email="demo@example.org", name="Demo")
    path, first, second = links.entry_path(user), Client(), Client()
    first.get(path)
    second.get(path)
    assert (get_user(first), get_user(second).is_authenticated) == (user, False)


def test_createsuperuser_makes_a_site_admin(db):
    call_command("createsuperuser", "--noinput", "--email=root@example.org", "--name=Root", verbosity=0)
    assert User.objects.get().is_site_admin


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out
