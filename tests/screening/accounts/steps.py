from django.contrib.auth import get_user
from django.test import Client

PASSWORD, NEW = "a long password", "quiet-river-42"
NEW_TWICE = {"new_password1": NEW, "new_password2": NEW}


def sign_in(client, password=PASSWORD, email="lead@example.org", **more):
    return client.post("/sign-in/", {"username": email, "password": password}, **more)


def admits(password, client=None):
    client = client or Client()
    sign_in(client, password)
    return get_user(client).is_authenticated


def is_in(client):
    return client.get("/").status_code == 200


def reset(client, link):
    """Opens the link, and sets the new password if the page offers to."""
    page = client.get(link, follow=True)
    return client.post(page.request["PATH_INFO"], NEW_TWICE, follow=True)
