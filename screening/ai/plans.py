"""A run as the lead means it, and what it would send and cost."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Avg, Count, Q, QuerySet
from django.db.models.functions import Length

from llm import panel_prompts, prompt
from screening.ai.identity import SCREENER, agent, current_run, digest, scorer
from screening.models import Answer, Endpoint, Project, Record, Run
from screening.pilot.sample import pilot_ids, share_for_pilot

BATCH_DISCOUNT = 0.5
ASSUMED_ESCALATED = 0.2
ANSWER_TOKENS = 5
CAP_REACHED = "It has reached its spending cap."


def screener_spending(
    endpoint: Endpoint, criteria: prompt.Criteria, records: int, characters: int
) -> tuple[int, float]:
    """Expected tokens and cost."""
    tokens, out = prompt.expected_tokens(criteria, records, characters), ANSWER_TOKENS * records
    return tokens, endpoint.cost(tokens - out, out)


def panel_spending(
    endpoints: list[Endpoint], criteria: prompt.Criteria, records: int, characters: int
) -> tuple[int, float]:
    """Expected tokens, and their cost at the dearest agent's prices."""
    tokens = panel_prompts.expected_tokens(criteria, records, characters)
    return sum(tokens), max(endpoint.cost(*tokens) for endpoint in endpoints)


@dataclass(frozen=True)
class Plan:
    project: Project
    endpoints: dict[str, Endpoint]  # By role.
    mode: str
    count: int | None = None  # For a pilot, the size of its sample. None is every record.
    pilot: bool = False
    cap: float | None = None
    batched: bool = False

    @property
    def agents(self) -> dict[str, dict[str, Any]]:
        return {role: agent(endpoint) for role, endpoint in self.endpoints.items()}

    @property
    def places(self) -> list[tuple[str, str]]:
        """Each address and model that records would go to."""
        return sorted({(endpoint.base_url, endpoint.model) for endpoint in self.endpoints.values()})

    @property
    def in_use(self) -> bool:
        run = current_run(self.project)
        return run is not None and run.scorer == self.scorer and self.pilot_share == self.project.pilot_share

    @cached_property
    def scorer(self) -> str:
        return scorer(self.agents[SCREENER], self.project.criteria)

    @cached_property
    def pilot_share(self) -> float:
        return share_for_pilot(self.project, self.count or 0) if self.pilot else self.project.pilot_share

    @cached_property
    def _records(self) -> tuple[int, int, float]:
        """How many would go to the screener, how many it has scored that the panel may take, and their mean length."""
        records = Record.objects.of(self.project)
        size = records.aggregate(count=Count("pk"), length=Avg(Length("title") + Length("abstract"), default=0))
        answers = Answer.objects.filter(run__project=self.project, run__scorer=self.scorer, record__in=records)
        ids = set(pilot_ids(self.project, self.pilot_share)) if self.pilot else None
        if ids is not None:
            new = len(ids.difference(answers.values_list("record", flat=True)))
        else:
            new = min(size["count"] - answers.count(), self.count or size["count"])
        return new, len(awaiting_panel(answers, self.mode, ids)), size["length"]

    @property
    def records(self) -> int:
        return self._records[0]

    @property
    def deliberations(self) -> int:
        share = {Run.Mode.PANEL.value: 1, Run.Mode.ESCALATION.value: ASSUMED_ESCALATED}.get(self.mode, 0)
        return round(share * self.records) + self._records[1]

    @cached_property
    def spending(self) -> tuple[int, float]:
        criteria, length = prompt.Criteria(*self.project.criteria.texts), self._records[2]
        tokens, cost = screener_spending(self.endpoints[SCREENER], criteria, self.records, int(self.records * length))
        cost *= BATCH_DISCOUNT if self.batched else 1
        if panel := [endpoint for role, endpoint in self.endpoints.items() if role != SCREENER]:
            more = panel_spending(panel, criteria, self.deliberations, int(self.deliberations * length))
            tokens, cost = tokens + more[0], cost + more[1]
        return tokens, cost

    @property
    def priced(self) -> bool:
        return all(endpoint.priced for endpoint in self.endpoints.values())

    @property
    def seal(self) -> str:
        """Comes back with the Start button, to be sure that this is the plan that the lead saw."""
        return digest(self.agents, self.scorer, self.mode, self.records, self.deliberations, self.cap, self.batched)


def awaiting_panel(answers: QuerySet[Answer], mode: str, pilot: Collection[int] | None) -> list[int]:
    """The ids of the answers that the panel has yet to take, oldest first; in a pilot, only of its records."""
    if mode == Run.Mode.SCREENER:
        return []
    new = Q(cause="", deliberation=None) & (Q() if mode == Run.Mode.PANEL else Q(escalates=True))
    waiting = answers.filter(new | Q(deliberation__again=True)).order_by("pk").values_list("pk", "record")
    return [pk for pk, record in waiting if pilot is None or record in pilot]
