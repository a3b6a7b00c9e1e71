"""The axis of effects, on which ratios are spaced by their logs."""

import math

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .wording import number

# Ticks for a ratio, from the finest to the coarsest. Powers of ten follow.
_LADDERS = (
    (0.9, 0.95, 1, 1.05, 1.1),
    (0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5),
    (0.25, 0.5, 0.7, 1, 1.5, 2, 4),
    (0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20),
)
_MOST_TICKS = 7


def set_scale(axes: Axes, low: float, high: float, *, ratio: bool) -> tuple[float, float]:
    """Round ends that hold `low`, `high` and no effect, which are returned."""
    low, high = min(low, 0), max(high, 0)
    if ratio:
        labels = _ratios(math.exp(max(low, -60)), math.exp(min(high, 60)))
        ticks = [math.log(label) for label in labels]
    else:
        ticks = labels = [float(tick) for tick in MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high)]
    axes.set_xticks(ticks, [number(label) for label in labels])
    axes.set_xlim(ticks[0], ticks[-1])
    return ticks[0], ticks[-1]


def _ratios(low: float, high: float) -> list[float]:
    powers = ([10.0**power for power in range(-30, 31, step)] for step in (1, 2, 3, 10))
    for ladder in (*_LADDERS, *powers):
        below, above = [tick for tick in ladder if tick < low], [tick for tick in ladder if tick > high]
        ticks = [float(tick) for tick in ladder if below and above and below[-1] <= tick <= above[0]]
        if 0 < len(ticks) <= _MOST_TICKS:
            break
    return ticks
