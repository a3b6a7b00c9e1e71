"""What each kind of evidence has shown, in sentences for the Recall page and the report."""

from calibration.bound import reading_needed
from calibration.cut import sampled_cut
from calibration.fit import Fit
from calibration.review import Label
from screening.models import Project
from screening.recall.checking import Check
from screening.templatetags.figures import at_least, counted, percent


def verdict(fit: Fit, *, promised: bool) -> str:
    evidence, target = fit.evidence, percent(fit.rules.target)
    kind = Project.Stop(evidence.kind).label
    if fit.rules.target == 1:
        return "No evidence can show that not one include is left, so a target of 100% means reading every record."
    if not evidence.found:
        return "No include has been found yet, so there is nothing to judge recall by."
    if evidence.lower is None:
        return f"So far, {kind} gives no bound on recall."
    if promised:
        return f"{_grounds(fit)}Once all from there upwards is read, recall is at least {at_least(evidence.lower)}."
    return (
        f"{_grounds(fit)}By {kind}, recall is at least {at_least(evidence.lower)} with 95% confidence, "
        f"which {'meets' if evidence.supports else 'is short of'} the {target} target."
    )


def too_early(fit: Fit) -> str:
    if fit.evidence.kind == "threshold":
        return "There is no sampled threshold so far."
    if fit.evidence.kind == "estimate" or fit.evidence.draws:
        return f"{_grounds(fit)}Too much is unread to be sure."
    again = "The audit started over, as records were added to those it draws from. " * bool(fit.draws.number)
    if len(fit.draws.ids):
        return f"{again}The queue now deals the audit's random draws."
    when = f", in about {counted(reading_needed(fit.forecast, fit.rules.target), 'record')}" * fit.forecast.fitted
    return f"{again}The audit's random draws begin once the likely includes are read{when}."


def _grounds(fit: Fit) -> str:
    """What chance picked, and what was found in it."""
    if draws := fit.evidence.draws:
        includes = int((fit.draws.label[:draws] == Label.INCLUDE).sum())
        held = counted(includes, "include") if includes else "no include"
        return f"{counted(draws, 'random draw')} from the unread records held {held}. "
    if (cut := sampled_cut(fit.review, fit.rules)) is None:
        return ""
    check = Check(fit)
    return (
        f"A random sample of {counted(check.sample_size, 'record')} held {counted(check.sample_includes, 'include')}, "
        f"and put the threshold at an LLM score of {cut:.3g}. "
    )
