"""What a run's agents made of each record: the panel's word where it sat, else the screener's."""

from dataclasses import dataclass

import numpy as np

from calibration.review import Bools, Floats, Ints, positions
from screening.models import Run


@dataclass(frozen=True)
class Verdicts:
    """One entry per record asked for."""

    score: Floats  # The screener's; NaN without one.
    failed: Bools  # The screener or the panel gave no usable answer.
    includes: Bools
    rating: Ints  # -1 without a verdict.


def verdicts(run: Run | None, ids: Ints) -> Verdicts:
    columns = "record", "probability", "rating", "deliberation", "deliberation__include", "deliberation__rating"
    table = np.full((len(ids), len(columns)), np.nan)
    if run and len(ids) and (answers := list(run.answers.values_list(*columns))):
        rows = np.array(answers, float)
        at = positions(ids, rows[:, 0].astype(np.int64))
        table[at[at >= 0]] = rows[at >= 0]
    record, score, alone, deliberation, panel_includes, panel_rating = table.T
    asked, sat = ~np.isnan(record), ~np.isnan(deliberation)
    rating = np.where(sat, panel_rating, alone)
    return Verdicts(
        score=score,
        failed=asked & np.isnan(rating),
        includes=np.where(sat, panel_includes == 1, score >= 0.5),
        rating=np.nan_to_num(rating, nan=-1).astype(np.int8),
    )
