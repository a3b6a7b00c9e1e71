import time
from collections.abc import Callable

import numpy as np


def milliseconds(action: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return 1000 * float(np.median(times))


def timed(action: Callable[[], object]) -> float:
    """In seconds."""
    return milliseconds(action) / 1000


def p95(values: list[float]) -> float:
    return float(np.percentile(values, 95))
