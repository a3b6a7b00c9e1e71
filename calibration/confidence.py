"""How far the AI's ratings can be trusted, and what reading the doubtful ones gains (Disher, Janoudi and Rada 2024).

Every figure describes the records given, against people's decisions. A figure is None where it is undefined.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from calibration.error_model import NAMES, fitted, interval, tally
from calibration.optimism import Validation, validate
from calibration.review import Ints
from calibration.validation import Confusion


@dataclass(frozen=True)
class Accuracy:
    sensitivity: float | None
    specificity: float | None
    precision: float | None


@dataclass(frozen=True)
class Rated(Accuracy):
    """The records with one rating."""

    name: str
    n: int
    errors: int
    share_of_records: float | None
    share_of_errors: float | None
    error_probability: float | None
    low: float | None  # The ends of the error probability's 95% interval.
    high: float | None


@dataclass(frozen=True)
class Reviewed(Accuracy):
    """All the records, once people have read those with some ratings and put every error among them right."""

    name: str
    read: int
    share_of_records: float | None
    share_of_errors: float | None


@dataclass(frozen=True)
class Report:
    n: int
    errors: int
    overall: Accuracy
    ratings: tuple[Rated, ...]  # From Low to Very High, empty ones too.
    after_review: tuple[Reviewed, ...]  # Entry k is for reading the k lowest ratings, from none to all four.
    validation: Validation | None  # None without two ratings, an error and a right decision.


def report(rating: ArrayLike, ai: ArrayLike, human: ArrayLike, seed: int = 0) -> Report:
    """Ratings run from 0 (Low) to 3 (Very High), and unrated records (negative) are left out. True is an include."""
    cells = tally(rating, ai, human)
    n, errors = cells.sum(axis=(1, 2)), cells[:, 0, 1] + cells[:, 1, 0]
    return Report(
        n=int(n.sum()),
        errors=int(errors.sum()),
        overall=Accuracy(*_accuracy(cells.sum(axis=0))),
        ratings=tuple(_rated(at, cells, errors, n) for at in range(len(NAMES))),
        after_review=tuple(_reviewed(lowest, cells, errors, n) for lowest in range(len(NAMES) + 1)),
        validation=validate(errors, n, seed),
    )


def _rated(at: int, cells: Ints, errors: Ints, n: Ints) -> Rated:
    low, high = interval(errors[at], n[at]) if n[at] else (None, None)
    return Rated(
        *_accuracy(cells[at]),
        name=NAMES[at],
        n=int(n[at]),
        errors=int(errors[at]),
        share_of_records=_share(n, at),
        share_of_errors=_share(errors, at),
        error_probability=float(fitted(errors[at], n[at])) if n[at] else None,
        low=low,
        high=high,
    )


def _reviewed(lowest: int, cells: Ints, errors: Ints, n: Ints) -> Reviewed:
    read = slice(lowest)
    put_right = np.diag(cells[read].sum(axis=(0, 1)))
    return Reviewed(
        *_accuracy(put_right + cells[lowest:].sum(axis=0)),
        name="All" if lowest == len(NAMES) else " + ".join(NAMES[read]) or "None",
        read=int(n[read].sum()),
        share_of_records=_share(n, read),
        share_of_errors=_share(errors, read),
    )


def _accuracy(cells: Ints) -> tuple[float | None, float | None, float | None]:
    """From counts indexed by the AI's decision, then the person's."""
    (tn, fn), (fp, tp) = cells.tolist()
    matrix = Confusion(tp, fp, fn, tn)
    return matrix.recall, matrix.specificity, matrix.precision


def _share(counts: Ints, part: int | slice) -> float | None:
    return float(counts[part].sum() / counts.sum()) if counts.any() else None
