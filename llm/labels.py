"""P(include) from the log-probabilities of an answer's tokens."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from llm.replies import Alternative, Position

LABELS = ("include", "exclude")

# What may stand before the label: spaces, markdown, quotes, an empty train of thought, "Answer:".
LEAD = r"(?:\s*<think>\s*</think>)?[\W_]*+(?:(?:answer|decision)[\W_]++)?"
WORD_END = r"(?![^\W_])"
# After a label, these undo it: an echo of the question ("Include or Exclude"), or a form filled in ("Exclude: no").
UNDONE = r"\W{0,20}(?:/|\bor\b)\W*+(?:in|ex)clude|\W{0,20}[:?=]\W*+(?:no|false)\W*$"
ANSWER = re.compile(rf"{LEAD}(?P<label>include|exclude)d?{WORD_END}(?!{UNDONE})", re.I)
STEM = re.compile(rf"{LEAD}(?P<stem>[a-z]+){WORD_END}", re.I)

# OpenAI writes -9999 for "not among the likeliest"; anything this low is no measurement.
LOWEST_LOGPROB = -200
# Servers round to single precision, so a sum of 1 still leaves this much for the tokens not listed.
ROUNDING = 1e-7
# Keeps the log-odds finite.
MARGIN = 1e-12


@dataclass(frozen=True)
class Reading:
    """`tokens` are the log-probabilities that were counted; `bound` stood in for a label that was not listed."""

    probability: float
    tokens: list[tuple[str, float]]
    bound: float | None


def read(positions: Sequence[Position]) -> Reading | None:
    """None unless the answer opens with a label and at least one label has a log-probability.

    Each label gets the chance of every listed way to begin it: "Include", " include", or the "In" of "In" + "clude".
    Only the first token of a label counts, because the rest is known for the label that was written and not the other.
    """
    answer = ANSWER.match("".join(position.token for position in positions))
    if not answer:
        return None
    chances = dict.fromkeys(LABELS, 0.0)
    tokens = []
    written, reach = "", 0.0
    for position in positions:
        label_letters = len(written + position.token) - answer.start("label")
        listed = _listed(position)
        for token, logprob in listed:
            # A lone "I" is more often "I cannot", unless this tokenizer spells the labels so.
            if label := _label_begun(written + token, shortest=1 if label_letters == 1 else 2):
                chances[label] += math.exp(reach + logprob)
                tokens.append((written + token, reach + logprob))
        if label_letters > 0:
            break
        # The labels that follow "**" share its chance, against any that were listed in its place.
        written += position.token
        reach += _measured(position) or 0.0
    if not any(chances.values()):
        return None
    bound = None if all(chances.values()) else reach + _unlisted_bound(listed)
    include, exclude = (chance or math.exp(bound or 0.0) for chance in chances.values())
    return Reading(min(max(include / (include + exclude), MARGIN), 1 - MARGIN), tokens, bound)


def _listed(position: Position) -> list[tuple[str, float]]:
    alternatives = list(position.top_logprobs or [])
    if all(alternative.token != position.token for alternative in alternatives):
        alternatives.append(position)
    return [(each.token, logprob) for each in alternatives if (logprob := _measured(each)) is not None]


def _measured(alternative: Alternative) -> float | None:
    logprob = alternative.logprob
    return min(logprob, 0.0) if logprob is not None and logprob > LOWEST_LOGPROB else None


def _label_begun(text: str, shortest: int) -> str | None:
    match = STEM.match(text)
    if not match or len(match["stem"]) < shortest:
        return None
    stem = match["stem"].lower()
    finished = match.end("stem") < len(text)
    for label in LABELS:
        if stem in (label, f"{label}d") or (label.startswith(stem) and not finished):
            return label
    return None


def _unlisted_bound(listed: list[tuple[str, float]]) -> float:
    """A token that is not listed is no likelier than the last that is, nor than all that the list leaves over."""
    logprobs = [logprob for _, logprob in listed]
    left_over = max(1 - sum(map(math.exp, logprobs)), ROUNDING)
    return min([*logprobs, math.log(left_over)])
