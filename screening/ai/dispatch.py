"""Keeping many requests in flight, within a limit and a budget."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from llm.errors import Halted
from screening.ai.plans import CAP_REACHED
from screening.models.ai import Reply

MOST_THREADS = 256
GATHER_SECONDS = 0.005  # Replies that come close together share one transaction.


class Task(NamedTuple):
    call: Callable[[], Reply]
    expected_cost: float


class Unfinished(Exception):
    """A task was halted part-way. `reply` holds what had been paid for."""

    def __init__(self, reply: Reply, halt: Halted) -> None:
        super().__init__(halt)
        self.reply, self.halt = reply, halt


def dispatch(tasks: Iterator[Task], slots: Callable[[], int], budget: float) -> Iterator[list[Reply]]:
    """Yields replies for the caller to store. A slot is used again only after that, so a kill repeats no other call.

    With no slots it winds down. After a halt no more is sent, but what is paid for still comes out before it is raised.
    """
    halt: Halted | None = None
    in_flight: dict[Future[Reply], float] = {}
    task = next(tasks, None)
    with ThreadPoolExecutor(MOST_THREADS) as pool:
        while True:
            free = slots() - len(in_flight)
            while task and free > 0 and not halt:
                if task.expected_cost and task.expected_cost + sum(in_flight.values()) > budget:
                    halt = None if in_flight else Halted(CAP_REACHED)
                    break
                in_flight[pool.submit(task.call)] = task.expected_cost
                task, free = next(tasks, None), free - 1
            if not in_flight:
                break
            wait(in_flight, timeout=1, return_when=FIRST_COMPLETED)
            time.sleep(GATHER_SECONDS)
            replies = []
            for future in [future for future in in_flight if future.done()]:
                del in_flight[future]
                try:
                    replies.append(future.result())
                except Unfinished as error:
                    replies.append(error.reply)
                    halt = error.halt
                except Halted as error:
                    halt = error
            budget -= sum(reply.cost for reply in replies if not reply.cached)
            yield replies
    if halt:
        raise halt
