"""How numbers are written, on every page and in every statement."""

import math

from django import template

from llm.criteria import BULLET

register = template.Library()

UNKNOWN = "–"


@register.filter
def percent(share: float | None) -> str:
    """Never rounded to a certainty that it does not have."""
    if share is None or share == "" or math.isnan(share):  # type: ignore[comparison-overlap]
        return UNKNOWN
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}".replace(".0%", "%") if share < 0.1 or share > 0.99 else f"{share:.0%}"


@register.filter
def at_least(share: float | None) -> str:
    """A lower bound, rounded down, so that it never seems to reach a target that it misses."""
    return UNKNOWN if share is None else f"{math.floor(share * 1000 + 1e-6) / 10:g}%"


@register.filter
def duration(seconds: float) -> str:
    if seconds < 59.5:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 3570 else f"{seconds / 3600:,.1f} h"


@register.filter
def money(amount: float) -> str:
    if 0 < amount < 0.001:
        return "<$0.001"
    return f"${amount:.2g}" if 0 < amount < 0.01 else f"${amount:,.2f}"


@register.filter
def roughly(count: int) -> int:
    """A guess, to two figures."""
    return int(float(f"{count:.2g}"))


@register.filter
def times(count: float, factor: float) -> float:
    return count * factor


@register.filter
def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


@register.filter
def shortened(value: object, most: int) -> str:
    """As `truncatechars`, which looks at each character in turn and so slows a long list."""
    text = str(value)
    return text if len(text) <= most else f"{text[: most - 1]}…"


@register.filter
def is_marked(line: str) -> bool:
    """It was typed with a number or a bullet of its own."""
    return bool(BULLET.match(line.strip()))
