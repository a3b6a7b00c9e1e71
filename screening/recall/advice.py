"""What to do next while screening cannot stop."""

from dataclasses import dataclass

from calibration.fit import Fit
from calibration.threshold import includes_needed
from screening.models import Member
from screening.recall.checking import Check
from screening.recall.standing import Standing
from screening.templatetags.figures import counted, duration


@dataclass(frozen=True)
class Step:
    advice: str
    label: str
    page: str  # The name of its URL.
    anchor: str = ""


def next_step(member: Member, now: Standing) -> Step:
    """Where more reading would not help, the step is whatever stands in the way."""
    label = "Continue screening" if now.tally.read else "Start screening"
    if now.fit is None:
        return Step("", label, "screen")
    if member.is_lead and (obstacle := _obstacle(now, now.fit)):
        return obstacle
    if now.awaits_threshold:
        return Step(_sample_to_read(Check(now.fit)), label, "screen")
    evidence = now.fit.evidence
    if not evidence.found:
        return Step("Read from the queue. The likeliest come first, and the AI learns as you go.", label, "screen")
    reading = f"{counted(evidence.to_read, 'more record')} ({duration(evidence.to_read * now.pace)})"
    return Step(f"Read about {reading}. The Screen page says when that is enough.", label, "screen")


def _obstacle(now: Standing, fit: Fit) -> Step | None:
    evidence, tally, check = fit.evidence, now.tally, Check(fit)
    if now.rests_on_stale_scores or (now.awaits_threshold and not check.has_llm):
        return Step("A sampled threshold needs an LLM to score the records as they are now.", "Score them", "ai")
    if now.awaits_threshold and not check.sample_size:
        return Step("A sampled threshold needs a random sample.", "Order one", "recall", "#sample")
    if now.awaits_threshold and check.sample_read == check.sample_size:
        needed = includes_needed(fit.rules.target, fit.rules.sample_share)
        advice = f"The sample holds {counted(check.sample_includes, 'include')}, and a threshold needs {needed}."
        return Step(f"{advice} Enlarge it, or go back to the estimate.", "See the choices", "recall", "#evidence")
    holds_up_draws = evidence.draws or (now.awaits_threshold and not fit.review.unread[check.sample].any())
    if tally.disputed and (holds_up_draws or evidence.supports or not tally.unread):
        advice = f"Rule on the {counted(tally.disputed, 'record')} with a Maybe or a conflict."
        return Step(advice, "Resolve conflicts", "conflicts")
    if evidence.supports and tally.pending and not now.project.second_votes_only:
        advice = "Have the queue deal only second votes, so that no record is left half screened."
        return Step(advice, "Go to the queue", "lanes")
    return None


def _sample_to_read(check: Check) -> str:
    if not (left := check.sample_size - check.sample_read):
        return "A lead has yet to complete the random sample that the threshold needs."
    return (
        f"Settle the random sample, which has {counted(left, 'record')} to go and is mixed into the queue. "
        "A record left on a reviewer's screen returns to the queue after five minutes."
    )
