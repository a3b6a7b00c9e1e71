"""Results in words, the same in figures, on pages and on the command line. Ratios are shown as ratios."""

import math
from collections.abc import Iterator

from .analysis import Analysis, Row
from .choices import MEASURES, RANDOM
from .egger import FEWEST_TO_TEST
from .pooling import FEWEST_TO_PREDICT, Estimate, Heterogeneity
from .study import COLUMNS

NOT_ESTIMABLE = "Not estimable"
DRAFT = "Draft: not all of the numbers have been confirmed by a person"


def axis(analysis: Analysis) -> str:
    return MEASURES[analysis.measure] + " (log scale)" * analysis.ratio


def value(analysis: Analysis, effect: float) -> str:
    """An effect, to as many decimals as the pooled interval needs."""
    places = 2
    if analysis.pooled:
        places = max(2, (not analysis.ratio) - math.floor(math.log10(2 * analysis.pooled.effect.se)))
    if not analysis.ratio:
        return _signed(f"{effect:z,.{places}f}")
    if abs(effect) > math.log(1000):
        return ">1,000" if effect > 0 else "<0.001"
    return f"{math.exp(effect):.{max(places, 3) if effect < math.log(0.01) else places}f}"


def span(analysis: Analysis, low: float, high: float) -> str:
    return f"{value(analysis, low)} to {value(analysis, high)}"


def interval(analysis: Analysis, effect: Estimate | None) -> str:
    if effect is None:
        return NOT_ESTIMABLE
    return f"{value(analysis, effect.estimate)} ({span(analysis, effect.ci_low, effect.ci_high)})"


def headline(analysis: Analysis) -> str:
    name = MEASURES[analysis.measure]
    if analysis.pooled is None:
        return f"{name}: {NOT_ESTIMABLE.lower()}"
    effect, count = analysis.pooled.effect, analysis.study_count
    return (
        f"{name} {value(analysis, effect.estimate)} (95% CI {span(analysis, effect.ci_low, effect.ci_high)}), "
        f"from {count:,} {'study' if count == 1 else 'studies'} with {analysis.participants:,} participants"
    )


def weight(*rows: Row) -> str:
    total = sum(row.weight for row in rows)
    return "–" if not total else "<0.1%" if total < 0.05 else f"{total:.1f}%"


def numbers(analysis: Analysis, row: Row) -> list[str]:
    """Events and size, or mean, SD and size, for one group and then the other."""
    return [number(each) for each in row.study.numbers(analysis.kind)]


def totals(analysis: Analysis, rows: list[Row]) -> list[str]:
    """In the order of `numbers`, over the rows that bear on the result. Means and SDs have no total."""
    counted = [row.study for row in rows if row.counts]
    return [
        number(math.fsum(getattr(study, column) for study in counted)) if column.startswith(("events", "n")) else ""
        for column in COLUMNS[analysis.kind]
    ]


def number(amount: float) -> str:
    """As it was reported, or to five digits if it was calculated."""
    if amount.is_integer() or abs(amount) >= 10_000:
        return _signed(f"{amount:z,.0f}")
    return _signed(f"{amount:,.5g}")


def tests(analysis: Analysis) -> Iterator[str]:
    if analysis.pooled:
        if analysis.pooled.heterogeneity:
            yield heterogeneity(analysis.pooled.heterogeneity)
        yield f"Test for overall effect: {_test(analysis.pooled.effect)}"
    if analysis.subgroup_test:
        yield f"Test for subgroup differences: {_q(analysis.subgroup_test)}"


def heterogeneity(spread: Heterogeneity) -> str:
    tau2 = "" if spread.tau2 is None else f"τ² = {variance(spread.tau2)}; "
    return f"Heterogeneity: {tau2}{_q(spread)}; I² = {spread.i2:.0f}%"


def variance(tau2: float) -> str:
    return f"{tau2:.3g}" if tau2 < 100 else f"{tau2:,.0f}"


def prediction(analysis: Analysis) -> str:
    if analysis.pooled and analysis.pooled.prediction:
        ends = span(analysis, *analysis.pooled.prediction)
        return f"95% prediction interval: {ends}. The true effect in a similar new study is likely to lie within it."
    needs = f"at least {FEWEST_TO_PREDICT} studies" if analysis.method in RANDOM else "a random-effects method"
    return f"A prediction interval needs {needs}."


def asymmetry(analysis: Analysis) -> str:
    count = sum(row.effect is not None for row in analysis.rows)
    if count < FEWEST_TO_TEST:
        return f"Too few studies for Egger's test of funnel asymmetry: it needs {FEWEST_TO_TEST}, and has {count}."
    if analysis.egger is None:
        return "Egger's test cannot be calculated, because the studies are too alike in precision or in effect."
    fit = analysis.egger.intercept
    reading = "This is no clear sign of asymmetry, and does not rule out publication bias."
    if fit.p < 0.1:
        reading = "Small studies' results differ from large ones'. Publication bias is one possible cause."
    return f"Egger's test: intercept {_signed(f'{fit.estimate:z.2f}')}, {_test(fit)}. {reading}"


def _test(effect: Estimate) -> str:
    statistic = _signed(f"{effect.statistic:z.2f}")
    return f"t = {statistic}, df = {effect.df} ({_p(effect.p)})" if effect.df else f"z = {statistic} ({_p(effect.p)})"


def _q(test: Heterogeneity) -> str:
    return f"Q = {test.q:,.2f}, df = {test.df} ({_p(test.p)})"


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.{3 if p < 0.1 else 2}f}"


def _signed(figure: str) -> str:
    return figure.replace("-", "−")
