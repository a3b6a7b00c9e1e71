"""Open connections to a run's endpoints, at a pace that all workers share."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

from llm.client import Client, Connection
from llm.errors import Halted
from llm.pacing import Pace
from screening.ai import keys
from screening.ai.identity import agent
from screening.models import Endpoint, Run


@dataclass
class Line:
    endpoint: Endpoint
    client: Client
    pace: Pace
    runs: int = field(default=1, init=False)

    @property
    def slots(self) -> int:
        """This run's share of the requests that the endpoint takes at once."""
        return max(1, self.pace.limit // self.runs)

    def share_pace(self) -> None:
        """Take in what other workers have learned, and tell them the rest."""
        row = Endpoint.objects.filter(pk=self.endpoint.pk)
        if stored := row.values_list("pace", flat=True).first():
            self.pace.adopt(stored)
        if (merged := list(self.pace.snapshot())) != stored:
            row.update(pace=merged)
        running = Run.objects.filter(state=Run.State.RUNNING, batch__isnull=True).values_list("agents", flat=True)
        users = [agents for agents in running if any(each["endpoint"] == self.endpoint.pk for each in agents.values())]
        self.runs = max(1, len(users))


@contextmanager
def lines(agents: dict[str, dict[str, Any]]) -> Iterator[dict[str, Line]]:
    """By role. Raises Halted if an endpoint is no longer what the lead agreed to."""
    with ExitStack() as stack:
        opened: dict[int, Line] = {}
        for pk, agreed in {each["endpoint"]: each for each in agents.values()}.items():
            endpoint = Endpoint.objects.filter(pk=pk).first()
            if endpoint is None or endpoint.dialect is None:
                raise Halted("An endpoint was removed, or has not passed its latest test.")
            if agent(endpoint) != agreed:
                raise Halted(f"{endpoint} has changed since the run was started. Start a new run.")
            pace = Pace(endpoint.concurrency)
            connection = Connection(endpoint.base_url, endpoint.model, keys.key_of(endpoint), endpoint.dialect)
            opened[pk] = Line(endpoint, stack.enter_context(Client(connection, pace=pace)), pace)
        yield {role: opened[each["endpoint"]] for role, each in agents.items()}
