"""A reviewer who keeps deciding. Like the screening page, they send each decision until it is acknowledged."""

import random
import re
import threading
import uuid
from collections import Counter

import httpx2

from benchmarks.faults.review import PATIENCE, Review
from tests.site import eventually

PAUSE_SECONDS, RETRY_SECONDS = 0.05, 0.3
UNDONE, SENT_TWICE = 0.15, 0.1  # The second stands for an answer that was lost on its way back.
AFTERWARDS = 20


class Voting(threading.Thread):
    def __init__(self, review: Review) -> None:
        super().__init__(daemon=True)
        self.review, self.chance = review, random.Random(review.chance.random())
        lead = review.lead.http
        self.http = httpx2.Client(base_url=lead.base_url, cookies=lead.cookies, timeout=20, trust_env=False)
        self.http.headers["X-CSRFToken"] = next(each.value for each in lead.cookies.jar if "csrf" in each.name)
        self.acknowledged: list[uuid.UUID] = []
        self.standing: list[tuple[int, str]] = []
        self.refusals: list[httpx2.Response] = []
        self.in_flight: uuid.UUID | None = None
        self.stopping = threading.Event()
        self.start()

    def run(self) -> None:
        hand: list[str] = []
        while not self.stopping.wait(PAUSE_SECONDS):
            if not hand:
                hand = self._send("refill")
            elif self.standing and self.chance.random() < UNDONE:
                hand = self._send("undo", uuid.uuid4()) + hand
                self.standing.pop()
            else:
                record, choice = hand.pop(0), self.chance.choice(["include", "exclude", "exclude"])
                hand += self._send("decide", uuid.uuid4(), record=record, choice=choice, hand=" ".join(hand))
                self.standing.append((int(record), choice))
            hand = list(dict.fromkeys(hand))

    def _send(self, action: str, token: uuid.UUID | None = None, **values: str) -> list[str]:
        """Returns the new cards."""
        while (page := self._post(action, token, values)) is None or self.chance.random() < SENT_TWICE:
            if page is None and self.stopping.wait(RETRY_SECONDS):
                raise SystemExit  # Ends this thread alone.
        if token:
            self.acknowledged.append(token)
        return re.findall(r'data-record="(\d+)"', page)

    def _post(self, action: str, token: uuid.UUID | None, values: dict[str, str]) -> str | None:
        self.in_flight = token
        try:
            answer = self.http.post(f"{self.review.lead.project}screen/{action}/", data={"token": token, **values})
        except httpx2.TransportError:
            return None
        finally:
            self.in_flight = None
        if answer.status_code != 200:
            self.refusals.append(answer)
        return answer.text if answer.status_code == 200 else None

    def go_on_and_stop(self) -> None:
        goal = len(self.acknowledged) + AFTERWARDS
        eventually(lambda: len(self.acknowledged) >= goal, PATIENCE)
        self.stopping.set()
        self.join()

    def check(self) -> None:
        findings, query = self.review.findings, self.review.rig.query
        stored = Counter(uuid.UUID(str(token)) for (token,) in query("SELECT token FROM screening_decision"))
        findings.counts["acknowledged"] += len(self.acknowledged)
        findings.forbid((Counter(self.acknowledged) - stored).total(), "lost")
        findings.forbid((stored - Counter(self.acknowledged)).total(), "doubled")
        statuses = query("SELECT id, status FROM screening_record WHERE status NOT IN ('unread', 'duplicate')")
        findings.forbid(len(dict(set(statuses) ^ set(dict(self.standing).items()))), "statuses wrong")
