"""Counting each participant once, where a study has several arms or reports (Cochrane Handbook, 6.5.2 and 23.3)."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .study import GROUP_NAMES, PARTS, LeftOut, Study, fault, plain


@dataclass(frozen=True)
class Comparison:
    """Numbers that share no participant with any other comparison, the rows they came from, and what was done."""

    study: Study
    sources: tuple[Study, ...]
    note: str = ""


def independent(studies: Iterable[Study], kind: str) -> tuple[list[Comparison], list[LeftOut]]:
    left_out = []
    by_study: dict[Hashable, list[Study]] = {}
    for study in studies:
        if cause := fault(study, kind):
            left_out.append(LeftOut(study, cause))
        else:
            by_study.setdefault(study.key, []).append(study)
    comparisons = []
    for rows in by_study.values():
        arms, shared, repeats = _arms(rows, kind)
        left_out += repeats
        for comparison in _compared(arms, shared, kind):
            if fault(comparison.study, kind):
                cause = "Its shared group is too small to be split between subgroups. Put its arms in one subgroup."
                left_out += [LeftOut(source, cause) for source in comparison.sources]
            else:
                comparisons.append(comparison)
    return comparisons, left_out


def _arms(rows: list[Study], kind: str) -> tuple[list[Study], int, list[LeftOut]]:
    """The rows that are different arms, the group that they share, and the other rows.

    Of reports that disagree, a confirmed one is preferred, then the largest, then the first.
    """
    best, *others = sorted(rows, key=lambda row: (not row.confirmed, -sum(row.group(at, kind)[-1] for at in (1, 2))))
    same = {at: [row for row in others if row.group(at, kind) == best.group(at, kind)] for at in (1, 2)}
    shared = 1 if len(same[1]) > len(same[2]) else 2
    arms, left_out = [best], []
    for row in others:
        if twin := next((arm for arm in arms if _repeats(row, arm, kind)), None):
            cause = f"It repeats the numbers of {twin.name}, the same study, which is counted once."
        elif row in same[shared] and not (row.arm and plain(row.arm) in (plain(arm.arm) for arm in arms)):
            arms.append(row)
            continue
        else:
            cause = f"It is the same study as {best.name}, which is counted once, but its numbers differ."
        left_out.append(LeftOut(row, cause))
    return sorted(arms, key=rows.index), shared, left_out


def _repeats(row: Study, other: Study, kind: str) -> bool:
    named_apart = row.arm and other.arm and plain(row.arm) != plain(other.arm)
    return not named_apart and row.numbers(kind) == other.numbers(kind)


def _compared(arms: list[Study], shared: int, kind: str) -> Iterable[Comparison]:
    """Arms are combined, as the Handbook prefers. Only between subgroups is the shared group split instead."""
    own, common = 3 - shared, arms[0].group(shared, kind)
    subgroups = list(dict.fromkeys(plain(arm.subgroup) for arm in arms))
    for subgroup in subgroups:
        members = tuple(arm for arm in arms if plain(arm.subgroup) == subgroup)
        study, notes = members[0], []
        if len(members) > 1:
            study = _with_group(study, own, _combined([arm.group(own, kind) for arm in members], kind), kind)
            notes.append(
                f"Its {len(members)} {GROUP_NAMES[own]} arms were combined, "
                f"so that the shared {GROUP_NAMES[shared]} group counts once."
            )
        if len(subgroups) > 1:
            share = _share(common, sorted(subgroups).index(subgroup), len(subgroups), kind)
            study = _with_group(study, shared, share, kind)
            study = replace(study, identity=study.key, name=f"{study.name} ({study.subgroup or 'no subgroup'})")
            notes.append(f"Its {GROUP_NAMES[shared]} group was split between {len(subgroups)} subgroups.")
        if notes:
            study = replace(study, arm="", confirmed=all(arm.confirmed for arm in members))
        yield Comparison(study, members, " ".join(notes))


def _combined(groups: Sequence[tuple[float, ...]], kind: str) -> tuple[float, ...]:
    total = sum(group[-1] for group in groups)
    if kind == "binary":
        return sum(events for events, _ in groups), total
    centre = math.fsum(mean * n for mean, _, n in groups) / total
    squares = math.fsum((n - 1) * sd**2 + n * (mean - centre) ** 2 for mean, sd, n in groups)
    return centre, math.sqrt(squares / (total - 1)), total


def _share(group: tuple[float, ...], place: int, among: int, kind: str) -> tuple[float, ...]:
    """Counts are dealt out as evenly as whole numbers allow. A mean and an SD stay as they are."""
    return tuple(
        value // among + (place < value % among) if part in ("events", "n") else value
        for part, value in zip(PARTS[kind], group, strict=True)
    )


def _with_group(study: Study, number: int, group: tuple[float, ...], kind: str) -> Study:
    values: dict[str, Any] = {f"{part}{number}": value for part, value in zip(PARTS[kind], group, strict=True)}
    return replace(study, **values)
