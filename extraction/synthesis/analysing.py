"""An outcome's meta-analysis, from its results as they stand."""

from dataclasses import dataclass, replace
from functools import cached_property

from matplotlib.figure import Figure

from extraction.meta import choices
from extraction.meta.analysis import Analysis, analyse
from extraction.meta.forest import forest
from extraction.meta.funnel import funnel
from extraction.meta.study import LeftOut, Study
from extraction.models import Item, Outcome
from extraction.results.forms import comparisons
from extraction.results.standing import Result, results
from extraction.studies.details import table
from extraction.studies.listing import Trial

UNUSED = {
    "absent": "A person found no usable result.",
    "unread": "It has not been extracted yet.",
}


@dataclass(frozen=True)
class Synthesis:
    outcome: Outcome
    trials: list[Trial]
    measure: str
    method: str
    subgroups: Item | None

    @classmethod
    def of(cls, outcome: Outcome, trials: list[Trial]) -> "Synthesis":
        """As the lead has saved it, so far as that still suits the outcome."""
        suits = outcome.measure in choices.MEASURES_FOR[outcome.type]
        measure = outcome.measure if suits else choices.DEFAULT_MEASURE[outcome.type]
        method = outcome.method if outcome.method in choices.METHODS_FOR[measure] else choices.DEFAULT_METHOD
        subgroups = outcome.subgroups if outcome.subgroups and not outcome.subgroups.hidden else None
        return cls(outcome, trials, measure, method, subgroups)

    @cached_property
    def results(self) -> list[Result]:
        by_key = {each.trial.key: each for each in results(self.outcome, self.trials)}
        return [by_key[trial.key] for trial in self.trials]

    @cached_property
    def analysis(self) -> Analysis:
        studies, left_out, estimated = [], [], []
        labels = table(self.trials, [self.subgroups] if self.subgroups else [])
        for result, (trial, label) in zip(self.results, labels, strict=True):
            name, figures = str(trial), result.figures
            if figures and result.state != "missing":
                about = {"identity": trial.key, "subgroup": "".join(label), "confirmed": result.settled}
                studies += comparisons(figures, self.outcome.type, name, **about)
                estimated += [name] * any(each.estimated for each in figures.values())
            else:
                cause = f"{UNUSED.get(result.state, '')} {result.reason}".strip()
                left_out.append(LeftOut(Study(name, trial.key, confirmed=result.settled), cause))
        try:
            found = analyse(studies, self.measure, self.method)
        except ValueError as error:  # There are too many.
            left_out += [LeftOut(each, str(error)) for each in studies]
            found = replace(analyse([], self.measure, self.method), notes=[str(error)])
        notes = [f"Some numbers are estimates, not as reported: {', '.join(estimated)}."] * bool(estimated)
        return replace(found, left_out=found.left_out + left_out, notes=found.notes + notes)

    @property
    def title(self) -> str:
        return f"{self.outcome}: {self.outcome.comparison}"

    def forest(self, *, narrow: bool = False) -> Figure:
        """ValueError if there is nothing to draw, or too much."""
        outcome = self.outcome
        lower = outcome.better == Outcome.Better.LOWER if outcome.better else None
        groups = outcome.intervention, outcome.comparator
        return forest(self.analysis, title=self.title, groups=groups, lower_is_better=lower, narrow=narrow)

    def funnel(self) -> Figure:
        """ValueError if there is no pooled result."""
        return funnel(self.analysis, title=self.title)
