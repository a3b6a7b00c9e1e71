"""Say how often any tool's decisions are wrong at each confidence rating, and what reading the doubtful ones gains."""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np

from calibration.confidence import Accuracy, Report, report
from calibration.error_model import NAMES
from calibration.optimism import Validation
from recallibrate.cli import CommandError
from recallibrate.commands.checks import check_figures, check_outputs, checked_table
from recallibrate.commands.printing import Cell, aligned
from screening.references.errors import Unreadable
from screening.references.names import simplified
from screening.references.tables import Table

SPELLINGS = (("low", "l"), ("medium", "med", "moderate", "m"), ("high", "h"), ("veryhigh", "vhigh", "vh"))
RATINGS: dict[str, int | None] = {
    **{word: rating for rating, words in enumerate(SPELLINGS) for word in words},
    **dict.fromkeys(("", "na", "nan", "null", "none", "unrated")),
}
DOUBTFUL = 2  # Low and Medium.
ACCURACY = ("Sensitivity", "Specificity", "Precision")
NO_VALIDATION = "The bootstrap needs at least two ratings, one error and one right decision."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a table with a row for each record")
    for name, holds in (
        ("confidence", "Low, Medium, High or Very High"),
        ("ai", "the tool's decision, such as 1 or 0"),
        ("human", "a person's decision, or blank"),
    ):
        parser.add_argument(f"--{name}", default=name, metavar="COL", help=f"{holds} (default: {name})")
    parser.add_argument("--seed", type=int, default=0, help="for the bootstrap (default: 0)")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the calibration curves (.svg, .png or .pdf)")
    parser.add_argument("--plot-ratings", type=Path, metavar="FILE", help="draw each rating's error probability")
    parser.add_argument("--json", action="store_true", help="print JSON, with the calibration curves")


def run(options: argparse.Namespace) -> None:
    if options.seed < 0:
        raise CommandError("The seed must be 0 or more.")
    check_figures(options.plot, options.plot_ratings)
    check_outputs([options.file], options.plot, options.plot_ratings)
    columns = _read(options)
    unread, blank = np.isnan(columns[2]), np.isnan(columns).any(axis=0)
    if blank.all():
        raise CommandError(f"{options.file}: No row has a rating, an AI decision and a human decision.")
    rating, ai, human = columns[:, ~blank]
    result = report(rating, ai, human, options.seed)
    if options.plot or options.plot_ratings:
        _draw(result, options.plot, options.plot_ratings)
    left_out = {"no_human_decision": int(unread.sum()), "no_rating_or_ai_decision": int((blank & ~unread).sum())}
    for cause, count in zip(("no human decision", "no rating or no AI decision"), left_out.values(), strict=True):
        if count:
            print(f"Rows with {cause} are left out: {count:,}.", file=sys.stderr)
    if blank.any():
        print("The figures hold for the whole file only if the other rows are a random sample.", file=sys.stderr)
    if options.json:
        print(json.dumps(_as_json(result) | {"left_out": left_out}, allow_nan=False))
    else:
        print(*_by_rating(result), "", *_after_review(result), "", *_bootstrap(result.validation), sep="\n")


def _read(options: argparse.Namespace) -> np.ndarray:
    """The ratings, the AI's decisions and people's, with NaN for a blank."""
    with checked_table(options.file, options.confidence, options.ai, options.human) as table:
        columns = [list(_ratings(table, options.confidence)), table.labels(options.ai), table.labels(options.human)]
    return np.array(columns, dtype=float)


def _ratings(table: Table, column: str) -> Iterator[int | None]:
    """Numbers are refused, because a 1 may be the lowest rating, the second or the highest."""
    for place, cell in zip(table.places, table.column(column), strict=True):
        word = simplified(cell).removesuffix("confidence")
        if word not in RATINGS:
            raise Unreadable(f'On {place}, "{cell[:60]}" in column "{column}" is not one of: {", ".join(NAMES)}.')
        yield RATINGS[word]


def _by_rating(result: Report) -> Iterator[str]:
    yield f"The AI and people disagree on {result.errors:,} of {result.n:,} records."
    yield ""
    errors: list[tuple[Cell, ...]] = [
        ("Rating", "Records", "Of records", "Errors", "Of errors", "P(error)", "95% interval")
    ]
    for row in result.ratings:
        ends = f"{row.low:.3f}–{row.high:.3f}" if row.n else None
        errors.append(
            (row.name, row.n, row.share_of_records, row.errors, row.share_of_errors, row.error_probability, ends)
        )
    yield from aligned(*errors)
    yield ""
    yield from aligned(
        ("Rating", *ACCURACY),
        *((row.name, *_accuracy(row).values()) for row in result.ratings),
        ("Overall", *_accuracy(result.overall).values()),
    )


def _after_review(result: Report) -> Iterator[str]:
    return aligned(
        ("If people read", "Records", "Of records", "Of errors", *ACCURACY),
        *(
            (row.name, row.read, row.share_of_records, row.share_of_errors, *_accuracy(row).values())
            for row in result.after_review
        ),
    )


def _bootstrap(validation: Validation | None) -> Iterator[str]:
    if validation is None:
        yield NO_VALIDATION
        return
    pairs = {
        "C-index": validation.c_index,
        "Intercept": validation.intercept,
        "Slope": validation.slope,
        "ECE": validation.ece,
    }
    yield from aligned(
        (f"{validation.resamples:,} resamples", "Apparent", "Corrected"),
        *((name, pair.apparent, pair.corrected) if pair else (name, None, None) for name, pair in pairs.items()),
        ("Mean absolute error", "", f"{validation.mean_absolute_error:.2g}"),
        ("Mean squared error", "", f"{validation.mean_squared_error:.2g}"),
        ("0.9-quantile error", "", f"{validation.quantile_error:.2g}"),
    )


def _accuracy(row: Accuracy) -> dict[str, float | None]:
    return {"sensitivity": row.sensitivity, "specificity": row.specificity, "precision": row.precision}


def _as_json(result: Report) -> dict[str, object]:
    details = asdict(result)
    return {
        "error_probability": {row.name: row.error_probability for row in result.ratings},
        "c_index": result.validation and result.validation.c_index.corrected,
        "after_review": _accuracy(result.after_review[DOUBTFUL]),
        "reviews": details.pop("after_review"),
        **details,
    }


def _draw(result: Report, curve: Path | None, ratings: Path | None) -> None:
    if curve and result.validation is None:
        raise CommandError(f"There is no curve to draw. {NO_VALIDATION}")
    from calibration import figures

    for path, figure in ((curve, figures.error_curve), (ratings, figures.error_by_rating)):
        if path:
            figures.save(figure(result), path)
