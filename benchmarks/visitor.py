"""Someone who uses a running site over HTTP, as a browser would."""

import csv
import io
import json
import re
import time
import uuid
from pathlib import Path

import httpx2

from tests.site import eventually

PASSWORD = "quiet-river-42"


class Visitor:
    second_looks = frozenset[str]()

    def __init__(self, link: str, name: str = "Lead") -> None:
        """Creates an account through an invitation, or the link that the site printed."""
        self.http = httpx2.Client(base_url=httpx2.URL(link).join("/"), timeout=600, trust_env=False)
        self.http.get(link)
        email = f"{name.lower().replace(' ', '.')}@example.org"
        self.post(link, name=name, email=email, password1=PASSWORD, password2=PASSWORD)
        self.hand: list[str] = []

    def post(self, path: str, files: object = None, **data: object) -> httpx2.Response:
        token = next(cookie.value for cookie in self.http.cookies.jar if cookie.name.startswith("csrf"))
        response = self.http.post(path, data=data, files=files, headers={"X-CSRFToken": token})
        assert response.status_code < 400, f"{path}: {response.status_code}"
        return response

    def page(self, path: str, **query: object) -> str:
        return self.http.get(self.project + path, params=query).raise_for_status().text

    def create_project(self, question: str) -> None:
        created = self.post("/projects/new/", title="Benchmark", question=question[:2000])
        self.project = created.headers["location"].removesuffix("import/")

    def invite(self, name: str) -> "Visitor":
        self.post(self.project + "team/invite/", invitee=name)
        colleague = Visitor(re.findall(r"http[^\"<\s]+/join/[\w-]+/", self.page("team/"))[0], name)
        colleague.project = self.project
        return colleague

    def send(self, path: Path) -> None:
        with path.open("rb") as file:
            self.post(self.project + "import/add/", files={"files": (path.name, file)})

    def upload(self, path: Path) -> None:
        """Returns once the records are in the project."""
        self.send(path)
        eventually(lambda: "in this project" in self.page("import/"), 3600)

    def sit_down(self) -> None:
        self.hand = eventually(lambda: self._cards(self.page("screen/")), 3600)

    def decide(self, choice: str) -> float:
        """Decides on the top card. Returns the seconds until the decision is saved and the next card has arrived."""
        record, *rest = self.hand
        began = time.perf_counter()
        answer = self.post(
            self.project + "screen/decide/", record=record, token=uuid.uuid4(), choice=choice, hand=" ".join(rest)
        )
        seconds = time.perf_counter() - began
        gone = json.loads(answer.headers.get("HX-Trigger", "{}")).get("gone", {}).get("records", [])
        self.hand = [each for each in rest if int(each) not in gone] + self._cards(answer.text)
        return seconds

    def start_run(self) -> None:
        """Screener only, on the site's first endpoint."""
        plan = {"screener": 1, "mode": "screener"}
        self.post(
            self.project + "ai/start/",
            **plan,
            seal=re.findall(r'"seal" value="(\w+)"', self.page("ai/plan/", **plan))[0],
        )

    def finish_short(self) -> str:
        self.post(self.project + "recall/finish/", explanation="A benchmark")
        return self.page("")

    def export(self) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.page("records/export.csv").lstrip("\ufeff"), newline="")))

    def _cards(self, html: str) -> list[str]:
        cards = re.findall(r'data-record="(\d+)"(.*?)</p>', html, re.DOTALL)
        self.second_looks |= {record for record, why in cards if "badge second_look" in why}
        return [record for record, _ in cards]
