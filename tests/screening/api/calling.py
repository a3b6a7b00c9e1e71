import json
import re
import uuid

from django.test import Client
from django.urls import reverse


class Caller:
    """A script with a token that its person made on the page."""

    def __init__(self, person, writes=True):
        form = {"name": uuid.uuid4(), "days": 90, "writes": "on" * writes}
        self.secret = re.search(r'value="(rcl_[\w-]+)"', person.client.post(reverse("tokens"), form).text)[1]
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"})
        self.base = f"/api/projects/{person.project.pk}"

    def url(self, path):
        return path if path.startswith("/api") else self.base + path

    def get(self, path="", /, **query):
        return self.client.get(self.url(path), query)

    def send(self, method, path, /, **body):
        return self.client.generic(method, self.url(path), json.dumps(body, default=str), "application/json")

    def decide(self, record, choice, **more):
        return self.send("POST", "/decisions", **{"key": uuid.uuid4(), "record": record, "choice": choice, **more})

    def undo(self, **more):
        return self.send("POST", "/decisions/undo", **{"key": uuid.uuid4(), **more})

    def cards(self):
        return self.send("POST", "/queue").json()["cards"]
