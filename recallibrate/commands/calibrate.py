"""Calibrate any tool's scores on a labelled random sample, and say which rows to keep for a recall target."""

import argparse
import csv
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np

from calibration.review import Floats
from calibration.selection import Cut, Selection, select
from calibration.split import FEWEST, Assessment, SplitReport, three_way
from calibration.validation import Confusion
from recallibrate.cli import CommandError
from recallibrate.commands.checks import check_figures, check_outputs, check_target, checked_table
from recallibrate.commands.printing import Cell, aligned
from screening.references.formulas import guarded
from screening.references.tables import Table

NO_SPLIT = f"three-way split needs at least {FEWEST} labelled includes and {FEWEST} labelled excludes with a score."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a table with a row for each record")
    parser.add_argument("--score", required=True, metavar="COL", help="any scale; higher means likelier an include")
    parser.add_argument("--label", required=True, metavar="COL", help="1 or 0 for a random sample, else blank")
    parser.add_argument("--target", type=float, default=0.95, help="the recall to keep (default: 0.95)")
    parser.add_argument("--seed", type=int, default=0, help="for the three-way split (default: 0)")
    parser.add_argument("--output", type=Path, metavar="FILE", help="write the table as CSV, with each row's result")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the threshold curves (.svg, .png or .pdf)")
    parser.add_argument("--reliability", type=Path, metavar="FILE", help="draw the reliability diagram")
    parser.add_argument("--json", action="store_true", help="print JSON, with each row's result")


def run(options: argparse.Namespace) -> None:
    check_target(options.target)
    check_figures(options.plot, options.reliability)
    check_outputs([options.file], options.output, options.plot, options.reliability)
    table, score, label = _read(options)
    selection, split = select(score, label, options.target), three_way(score, label, options.target, options.seed)
    if options.plot or options.reliability:
        _draw(split, options.plot, options.reliability)
    if options.output:
        _write(options.output, table, selection)
    for note in _notes(selection, score, label, options.target):
        print(note, file=sys.stderr)
    if options.json:
        print(json.dumps(_as_json(selection, split, options.target), allow_nan=False))
    else:
        print(*_summary(selection, options.target), "", *_split_summary(split), sep="\n")


def _read(options: argparse.Namespace) -> tuple[Table, Floats, Floats]:
    with checked_table(options.file, options.score, options.label) as table:
        score, label = np.array(table.numbers(options.score)), np.array(table.labels(options.label), dtype=float)
    for name, values in ((options.score, score), (options.label, label)):
        if np.isnan(values).all():
            raise CommandError(f'{options.file}: Column "{name}" is blank in every row.')
    if np.any(abs(score) > 1e100):
        raise CommandError(f'{options.file}: Column "{options.score}" has a number too large to be a score.')
    rest = score[np.isnan(label)]
    # Both, as a sample with extra includes does no harm, and a backward score alone lifts the excludes.
    if _higher(score[~np.isnan(label)], rest) and _higher(score[label == 0], rest):
        raise CommandError(
            f"{options.file}: The labelled rows score far higher than the rest, so they are no random sample, "
            "and a threshold from them would lose includes. Label rows drawn at random, and leave the others blank."
        )
    return table, score, label


def _higher(sample: Floats, rest: Floats) -> bool:
    """Mann and Whitney's test, one-sided, at 1 in 4,000. Ties only make it more cautious."""
    sample, rest = sample[~np.isnan(sample)], np.sort(rest[~np.isnan(rest)])
    wins = (rest.searchsorted(sample, "left") + rest.searchsorted(sample, "right")).sum() / 2
    pairs = len(sample) * len(rest)
    return bool(wins - pairs / 2 > 3.5 * np.sqrt(pairs * (len(sample) + len(rest) + 1) / 12))


def _notes(selection: Selection, score: Floats, label: Floats, target: float) -> Iterator[str]:
    if not selection.calibrator:
        yield "Every row is kept: calibration needs both an include and an exclude among the labelled, scored rows."
    elif not selection.with_margin and (target == 1 or not selection.includes_needed):
        yield f"Every row is kept: no sample can show a recall of {100 * target:g}%. Choose a lower target."
    elif not selection.with_margin:
        yield (
            f"Every row is kept: the sample is too small for a 95% margin. A target of {100 * target:g}% needs about "
            f"{selection.includes_needed} includes in it, and it has {selection.includes}. "
            "Label more rows at random, or choose a lower target."
        )
    if selection.calibrator and len(set(selection.calibrator.y)) == 1:
        yield "Includes do not score higher than excludes in the sample. Check the column and its direction."
    if unscored := np.isnan(score).sum():
        yield f"Rows with no score are kept: {unscored:,}."
    if not np.isnan(label).any():
        yield "Every row is labelled, so the threshold is set for new records like these."


def _summary(selection: Selection, target: float) -> Iterator[str]:
    yield f"Keep {selection.keep.sum():,} of {len(selection.keep):,} rows for a recall target of {100 * target:g}%."
    if selection.with_margin and selection.calibrator:
        yield (
            f"The threshold is a score of {selection.with_margin.score}, which is a {selection.threshold:.1%} chance "
            f"of inclusion ({selection.calibrator.kind} calibration, {selection.includes:,} includes)."
        )
    yield ""
    cuts = {"95% margin": selection.with_margin, "No margin": selection.plain, "Raw 0.5": selection.raw}
    yield from aligned(
        ("", "Lowest score", "Unlabelled kept", "Sample recall", "Sample precision"),
        *((name, f"{c.score:g}", c.kept, c.sample.recall, c.sample.precision) for name, c in cuts.items() if c),
    )


def _split_summary(split: SplitReport | None) -> Iterator[str]:
    if split is None:
        yield f"The {NO_SPLIT}"
        return
    yield "Three-way split, with no margin: calibrated on {:,} rows, threshold from {:,}, tested on {:,}.".format(
        *split.sizes
    )
    sides = {name: _figures(side) for name, side in (("Calibrated", split.after), ("Raw score", split.before)) if side}
    names = {"tp": "Includes kept", "fn": "Includes missed", "tn": "Excludes dropped", "ece": "ECE"}
    rows: list[list[Cell]] = [
        [names.get(key, key.replace("_", " ").capitalize()), *(side[key] for side in sides.values())]
        for key in sides["Calibrated"]
        if key != "fp"  # The same count as the extra full texts.
    ]
    yield from aligned(("", *sides), *rows)


def _counts(matrix: Confusion) -> dict[str, float | None]:
    return {name: getattr(matrix, name) for name in ("recall", "precision", "f1", "specificity")} | asdict(matrix)


def _figures(side: Assessment) -> dict[str, float | None]:
    errors = {"extra_full_texts": side.extra_full_texts, "brier": side.brier, "ece": side.ece}
    return {"threshold": side.threshold, **_counts(side.confusion), **errors}


def _as_json(selection: Selection, split: SplitReport | None, target: float) -> dict[str, object]:
    def described(cut: Cut | None) -> dict[str, object] | None:
        return {"score": cut.score, "unlabelled_kept": cut.kept, "sample": _counts(cut.sample)} if cut else None

    return {
        "target": target,
        "threshold": selection.threshold,
        "calibrator": selection.calibrator and selection.calibrator.kind,
        "includes": selection.includes,
        "includes_needed": selection.includes_needed,
        "with_margin": described(selection.with_margin),
        "plain": described(selection.plain),
        "raw": described(selection.raw),
        "split": split
        and {
            "sizes": split.sizes,
            "calibrated": _figures(split.after),
            "raw": split.before and _figures(split.before),
            "curves": {name: _listed(values) for name, values in asdict(split.curves).items()},
        },
        "probability": _listed(selection.probability),
        "keep": selection.keep.tolist(),
    }


def _listed(values: Floats) -> list[float | None]:
    return [None if np.isnan(value) else float(value) for value in values]


def _write(path: Path, table: Table, selection: Selection) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*map(guarded, table.header), "calibrated_probability", "keep"])
        for row, probability, keep in zip(table.rows, _listed(selection.probability), selection.keep, strict=True):
            writer.writerow([*map(guarded, row), probability, int(keep)])


def _draw(split: SplitReport | None, curves: Path | None, reliability: Path | None) -> None:
    if split is None:
        raise CommandError(f"There is nothing to draw: the {NO_SPLIT}")
    from calibration import figures

    if curves:
        figures.save(figures.threshold_curves(split.curves, split.after.threshold), curves)
    if reliability:
        before = split.before.reliability if split.before else None
        figures.save(figures.reliability_diagram(before, split.after.reliability), reliability)
