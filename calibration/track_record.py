"""How the estimate has fared on labelled reviews. It rests on a model, so the page and the report state this."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TrackRecord:
    target: float
    reviews: int
    runs: int
    met: float  # The share of runs that met the target.
    worst_recall: float
    read: float  # The mean share of the records read.


# From `python -m benchmarks.reviews`.
TRACK_RECORDS = (
    TrackRecord(target=0.8, reviews=17, runs=85, met=0.929, worst_recall=0.636, read=0.369),
    TrackRecord(target=0.9, reviews=17, runs=85, met=0.941, worst_recall=0.81, read=0.497),
    TrackRecord(target=0.95, reviews=17, runs=85, met=0.941, worst_recall=0.857, read=0.642),
    TrackRecord(target=0.99, reviews=17, runs=85, met=0.906, worst_recall=0.857, read=0.81),
)


def measured(target: float) -> str:
    """The record at the nearest target that has one, in a sentence."""
    record = min(TRACK_RECORDS, key=lambda each: abs(each.target - target))
    return (
        f"In {record.runs} replays of {record.reviews} published reviews, on which it was also tuned, it met a target "
        f"of {record.target:.0%} in {record.met:.0%} of them, after reading {record.read:.0%} of the records on "
        f"average. The lowest recall was {record.worst_recall:.0%}."
    )
