"""How the estimate has fared on labelled reviews. It rests on a model, so the page and the report state this."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Record:
    target: float
    reviews: int
    runs: int
    met: float  # The share of runs that met the target.
    worst_recall: float
    read: float  # The mean share of the records read.
