"""How far to trust an AI decision: Low, Medium, High or Very High. Free of the SDK.

The rule is fixed and fitted to nothing. What a rating is worth in a review is learned from people's decisions.
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal

LOW, MEDIUM, HIGH, VERY_HIGH = range(4)

Confidence = Literal["low", "medium", "high"]

# The screener's probability for its own answer from which it is rated Medium, High and Very High.
RATED_FROM = (0.7, 0.9, 0.99)
STEPS_DOWN: dict[Confidence, int] = {"high": 0, "medium": 1, "low": 2}


def rate_alone(probability: float) -> int:
    """For a record that only the screener saw. `probability` is its raw P(include)."""
    return bisect_right(RATED_FROM, max(probability, 1 - probability))


def escalates(probability: float, built_in_includes: bool | None) -> bool:
    """Whether the screener is unsure, or at odds with the built-in model (None while that has no view)."""
    return _unsure(probability) or built_in_includes not in (None, probability >= 0.5)


def rate_panel(include: bool, probability: float | None, agents: Sequence[tuple[bool, Confidence]]) -> int:
    """Start at Very High and step down, no further than Low. `agents` holds each one's decision and confidence.

    One step if the screener was unsure or gave no score, or two if it was sure of the opposite.
    Two if the agents disagreed, so that it took an arbiter.
    One if the least confident agent behind the decision said medium, or two if it said low.
    """
    screener = 1 if probability is None or _unsure(probability) else 2 * ((probability >= 0.5) != include)
    dissent = 2 * any(includes != include for includes, _ in agents)
    doubt = max(STEPS_DOWN[confidence] for includes, confidence in agents if includes == include)
    return max(VERY_HIGH - screener - dissent - doubt, LOW)


def _unsure(probability: float) -> bool:
    return rate_alone(probability) <= MEDIUM
