"""An analysis in words and tables, the same on its page and in the report."""

from extraction.meta import wording
from extraction.meta.analysis import Analysis
from extraction.meta.forest import HEADS
from extraction.synthesis.analysing import Synthesis
from screening.reports.parts import Table

MEANINGS = {
    "Heterogeneity": "I² is the share of the differences between studies that is more than chance would give.",
    "Test for overall": "A small p says that results like these would be rare if the arms did not differ.",
    "Test for subgroup": "A small p says that the subgroups' effects differ by more than chance would give.",
}


def described(analysis: Analysis) -> list[tuple[str, str]]:
    """Each statistic, with a plain sentence on it."""
    lines = [
        (line, next(meaning for start, meaning in MEANINGS.items() if line.startswith(start)))
        for line in wording.tests(analysis)
    ]
    statistic, _, meaning = wording.prediction(analysis).partition(". ")
    return [*lines, (statistic, meaning)] if analysis.pooled else lines


def studies_table(synthesis: Synthesis) -> Table:
    analysis, outcome = synthesis.analysis, synthesis.outcome
    heads = [f"{arm}: {head}" for arm in (outcome.intervention, outcome.comparator) for head in HEADS[analysis.kind]]
    rows = [
        [
            row.name + " (unconfirmed)" * (not row.study.confirmed),
            *wording.numbers(analysis, row),
            wording.interval(analysis, row.effect),
            wording.weight(row),
        ]
        for row in analysis.rows
    ]
    for group in analysis.subgroups:
        effect = wording.interval(analysis, group.pooled.effect if group.pooled else None)
        rows += [
            [f"Subtotal: {group.name}", *wording.totals(analysis, group.rows), effect, wording.weight(*group.rows)]
        ]
    return Table("The studies as analysed", rows, ["Study", *heads, f"{analysis.measure} (95% CI)", "Weight"])


def omissions(analysis: Analysis) -> Table:
    rows = [
        [
            each.name,
            wording.interval(analysis, each.pooled.effect if each.pooled else None),
            f"{each.pooled.heterogeneity.i2:.0f}%" if each.pooled and each.pooled.heterogeneity else "–",
        ]
        for each in analysis.leave_one_out
    ]
    return Table("The result without each study in turn", rows, ["Without", f"{analysis.measure} (95% CI)", "I²"])
