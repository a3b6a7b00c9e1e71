"""What to do next while screening cannot stop."""

from dataclasses import dataclass

from calibration.costs import ahead, can_forecast
from calibration.estimate import FEWEST
from calibration.fit import Fit
from screening.models import Member
from screening.recall.borrowing import lenders
from screening.recall.checking import Check
from screening.recall.finishing import half_screened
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
    if now.fit is None or now.outdated:
        return Step("", label, "screen")
    if member.is_lead and (obstacle := _obstacle(now, now.fit)):
        return obstacle
    if now.awaits_second_votes:
        return Step(half_screened(now), label, "screen")
    if now.awaits_threshold:
        return Step(_sample_to_read(now, now.fit), label, "screen")
    if not can_forecast(now.fit):
        return Step(_first_records(member, now), label, "screen")
    count = now.fit.evidence.to_read if now.fit.forecast.fitted else ahead(now.fit, now.project.target).to_read
    return Step(f"Read about {_reading(count, now.pace)}. The Screen page says when that is enough.", label, "screen")


def _obstacle(now: Standing, fit: Fit) -> Step | None:
    evidence, tally, check = fit.evidence, now.tally, Check(fit)
    if now.rests_on_stale_scores or (now.awaits_threshold and not check.has_llm):
        return Step("A sampled threshold needs an LLM to score the records as they are now.", "Score them", "ai")
    if now.awaits_threshold and not check.sample_size:
        return Step("A sampled threshold needs a random sample.", "Order one", "recall", "#sample")
    if now.awaits_threshold and (passed := int(fit.review.passed[check.sample].sum())):
        advice = f"The sample holds {counted(passed, 'record')} passed on unread. Decide on each from its own page."
        return Step(advice, "List them", "records", "?status=passed")
    if now.awaits_threshold and not check.sample_left:
        held = counted(check.sample_includes, "include")
        advice = f"The sample holds {held}, and a threshold needs {check.includes_needed}."
        return Step(f"{advice} Enlarge it, or go back to the estimate.", "See the choices", "recall", "#evidence")
    holds_up_draws = evidence.draws or (now.awaits_threshold and not fit.review.unread[check.sample].any())
    if tally.disputed and (holds_up_draws or evidence.supports or not tally.unread):
        advice = f"Rule on the {counted(tally.disputed, 'record')} with a Maybe or a conflict."
        return Step(advice, "Resolve conflicts", "conflicts")
    return None


def _first_records(member: Member, now: Standing) -> str:
    advice = f"Read from the queue. After {FEWEST} includes and {FEWEST} excludes, this says how much reading is left."
    if not (now.tally.read or now.project.borrowed) and (lender := next(iter(lenders(member)), None)):
        advice += f" To know now, reuse the calibration of “{lender}” on the Recall page."
    return advice


def _sample_to_read(now: Standing, fit: Fit) -> str:
    if not (left := Check(fit).sample_left):
        return "A lead has yet to complete the random sample that the threshold needs."
    mixed = min(2 * left, fit.evidence.to_read)  # The queue alternates draws with ranked records.
    return (
        f"Finish the random sample, which has {counted(left, 'record')} to go. They are mixed into the queue, "
        f"so the threshold and its cost are known after at most {_reading(mixed, now.pace)}."
    )


def _reading(count: int, pace: float) -> str:
    time = duration(count * pace).replace(" ", "\N{NO-BREAK SPACE}")
    return f"{counted(count, 'more record')} ({time})"
