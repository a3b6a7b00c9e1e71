"""A whole meta-analysis of one outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from . import between, choices
from .arms import Comparison, independent
from .effects import effects, has_zero_cell
from .egger import Egger, egger
from .pooling import Estimate, Heterogeneity, Pooled, pool
from .study import COLUMNS, LeftOut, Study, plain

MOST_STUDIES = 1000
NO_SUBGROUP = "No subgroup"
FEW = 4


@dataclass(frozen=True)
class Row:
    """A line of the forest plot. `study` has the numbers as analysed, made from `sources` as `note` says.

    `name` is unique. `effect` is None where a study has no ratio of its own. `weight` is in percent.
    """

    name: str
    study: Study
    sources: tuple[Study, ...]
    note: str
    effect: Estimate | None
    weight: float

    @property
    def counts(self) -> bool:
        """Whether it bears on the result. Under Mantel-Haenszel, a study with no ratio can have a weight."""
        return bool(self.effect or self.weight)


@dataclass(frozen=True)
class Subgroup:
    name: str
    rows: list[Row]
    pooled: Pooled | None


@dataclass(frozen=True)
class Omission:
    """The result without one study."""

    name: str
    pooled: Pooled | None


@dataclass(frozen=True)
class Analysis:
    """Without a `pooled` result, the first of the `notes` says why.

    A study with no ratio of its own keeps its row, to show its counts, and is also among those `left_out`.
    """

    measure: str
    method: str
    rows: list[Row]
    pooled: Pooled | None
    tau2_interval: tuple[float, float] | None
    subgroups: list[Subgroup]
    subgroup_test: Heterogeneity | None
    leave_one_out: list[Omission]
    egger: Egger | None
    left_out: list[LeftOut]
    notes: list[str]

    @property
    def kind(self) -> str:
        return choices.outcome_type(self.measure)

    @property
    def ratio(self) -> bool:
        return self.measure in choices.RATIOS

    @property
    def draft(self) -> bool:
        """A study may be left out only because no one has looked for its numbers yet."""
        used = {row.study.key for row in self.rows}
        absent = [each.study for each in self.left_out if each.study.key not in used]
        return not all(study.confirmed for study in [*(row.study for row in self.rows), *absent])

    @property
    def counted(self) -> list[Row]:
        return [row for row in self.rows if row.counts]

    @property
    def study_count(self) -> int:
        return len({row.study.key for row in self.counted})

    @property
    def participants(self) -> int:
        return int(sum(row.study.group(at, self.kind)[-1] for row in self.counted for at in (1, 2)))


def analyse(studies: Sequence[Study], measure: str, method: str = choices.DEFAULT_METHOD) -> Analysis:
    """ValueError if the method does not suit the measure, or past MOST_STUDIES. No study's numbers raise one."""
    choices.check(measure, method)
    if len(studies) > MOST_STUDIES:
        raise ValueError(f"An analysis takes at most {MOST_STUDIES:,} rows, and this one has {len(studies):,}.")
    kind = choices.outcome_type(measure)
    comparisons, left_out = independent(studies, kind)
    numbers = np.array([each.study.numbers(kind) for each in comparisons]).reshape(-1, len(COLUMNS[kind]))
    y, v = effects(numbers, measure, method)
    known = ~np.isnan(y)
    pooled = pool(numbers, measure, method)
    weights = pooled.weights if pooled else [0.0] * len(y)
    rows = [
        Row(name, each.study, each.sources, each.note, Estimate.of(y[at], v[at]) if known[at] else None, weights[at])
        for at, (name, each) in enumerate(zip(_names(comparisons), comparisons, strict=True))
    ]
    for row in rows:
        if not row.counts:
            who = "Everyone" if row.study.events1 else "No one"
            left_out.append(LeftOut(row.study, f"{who} in either group had the event, so it has no ratio."))
    subgroups = list(_subgroups(rows, numbers, measure, method))
    return Analysis(
        measure=measure,
        method=method,
        rows=rows,
        pooled=pooled,
        tau2_interval=between.q_profile(y[known], v[known]) if method in choices.RANDOM and known.sum() > 1 else None,
        subgroups=subgroups,
        subgroup_test=_differences(subgroups),
        leave_one_out=list(_omissions(rows, numbers, measure, method)) if pooled else [],
        egger=egger(y[known], v[known]),
        left_out=left_out,
        notes=[*_cautions(numbers[known], pooled, measure, method), *_lookalikes(rows, kind)],
    )


def _names(comparisons: list[Comparison]) -> Iterator[str]:
    taken = set()
    for each in comparisons:
        name, count = each.study.name, 1
        while plain(name) in taken:
            count += 1
            name = f"{each.study.name} ({count})"
        taken.add(plain(name))
        yield name


def _subgroups(rows: list[Row], numbers: np.ndarray, measure: str, method: str) -> Iterator[Subgroup]:
    """Each has its own τ². Studies with no subgroup come last."""
    labels = [plain(row.study.subgroup) for row in rows]
    for label in sorted(dict.fromkeys(labels), key=lambda label: not label) if any(labels) else ():
        members = [at for at, other in enumerate(labels) if other == label]
        name = rows[members[0]].study.subgroup.strip() or NO_SUBGROUP
        yield Subgroup(name, [rows[at] for at in members], pool(numbers[members], measure, method))


def _differences(subgroups: list[Subgroup]) -> Heterogeneity | None:
    fits = [group.pooled.effect for group in subgroups if group.pooled and group.rows[0].study.subgroup.strip()]
    if len(fits) < 2:
        return None
    y, se = np.array([(fit.estimate, fit.se) for fit in fits]).T
    return Heterogeneity.of(between.cochran_q(y, se**2), len(fits) - 1)


def _omissions(rows: list[Row], numbers: np.ndarray, measure: str, method: str) -> Iterator[Omission]:
    """A study that was split between subgroups is left out whole."""
    keys = [row.study.key for row in rows]
    studies = {row.study.key: row for row in rows if row.counts}
    for key, row in studies.items() if len(studies) > 1 else ():
        others = np.array([other != key for other in keys])
        name = row.name if keys.count(key) == 1 else row.sources[0].name
        yield Omission(name, pool(numbers[others], measure, method))


def _cautions(numbers: np.ndarray, pooled: Pooled | None, measure: str, method: str) -> Iterator[str]:
    if not len(numbers):
        yield "No study has numbers that can be pooled."
        return
    if pooled is None:
        other = "Peto's odds ratio or inverse variance" if measure in choices.RATIOS else "inverse variance"
        yield f"These counts have too many zero cells for a Mantel-Haenszel estimate. Choose {other}."
    elif len(numbers) == 1:
        yield "There is only one study, so the result is that study's own."
    elif len(numbers) <= FEW and method in choices.RANDOM:
        cost = "allows for that, and can be very wide" if method == "reml-hk" else "ignores that, and may be too narrow"
        yield f"With so few studies, the variance between them is poorly known. The interval {cost}."
    if choices.outcome_type(measure) == "binary" and method != "peto" and (zeros := has_zero_cell(numbers).sum()):
        which = "the study" if zeros == 1 else f"the {zeros} studies"
        more = "The pooled estimate does not use it." if method == "mh" else "Mantel-Haenszel suits rare events better."
        yield f"0.5 was added to each cell of {which} with a zero cell. {more}"


def _lookalikes(rows: list[Row], kind: str) -> Iterator[str]:
    by_numbers: dict[tuple[float, ...], list[Row]] = {}
    for row in rows:
        by_numbers.setdefault(row.study.numbers(kind), []).append(row)
    for first, *others in by_numbers.values():
        if names := [row.name for row in others if row.study.key != first.study.key]:
            yield f"{first.name} has the same numbers as {', '.join(names)}. Check that they are different studies."
