"""The estimate's measured record in docs/methods.md and calibration/track_record.py.

python -m benchmarks.reviews FOLDER [--target 0.95 ...]

FOLDER holds a folder for each review, with records.csv (title, abstract, label) and criteria.txt. Seeds change little,
so each review is replayed whole, then twice as a random two thirds of itself, and twice with few of its includes.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from calibration.features import Features, Vectors
from calibration.review import Ints, Rules
from calibration.simulation import screen
from calibration.threshold import SLACK
from calibration.track_record import TrackRecord
from recallibrate.commands.simulate import featurize, read_labelled

FEW = (20, 50)  # Includes kept, or 70% of them if that is fewer.


def cases(folder: Path) -> Iterator[tuple[Features, Ints]]:
    labelled = read_labelled(folder / "records.csv", "label")
    whole = featurize(labelled, (folder / "criteria.txt").read_text(encoding="utf-8"), embeddings=True)
    truth, chance = labelled.truth, np.random.default_rng(0)
    shares = [1, 2 / 3, 2 / 3, *(np.where(truth, min(0.7, few / truth.sum()), 1) for few in FEW)]
    for share in shares:
        rows = np.flatnonzero(chance.random(len(truth)) < share)
        vectors = Vectors(*(part[rows] for part in whole.vectors()))
        yield Features(lambda vectors=vectors: vectors, whole.match[rows], whole.no_abstract[rows]), truth[rows]


def outcome(features: Features, truth: Ints, rules: Rules) -> tuple[float, float]:
    """Recall, and the share read, when the stage can first be finished."""
    fit = next(fit for fit, _ in screen(features, truth, rules) if fit.evidence.can_finish)
    return fit.evidence.found / truth.sum(), 1 - fit.review.unread.mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--target", type=float, nargs="+", default=[0.8, 0.9, 0.95, 0.99])
    options = parser.parse_args()
    folders = sorted(path.parent for path in options.folder.glob("*/records.csv"))
    outcomes: dict[float, list[tuple[float, float]]] = {target: [] for target in options.target}
    for folder in folders:
        replays = list(cases(folder))
        for target, so_far in outcomes.items():
            runs = [outcome(*case, Rules(target, seed=seed)) for seed, case in enumerate(replays)]
            so_far += runs
            figures = (f"{recall:.3f} at {read:4.0%}" for recall, read in runs)
            print(f"{folder.name:36}{target:.0%}", *figures, sep="   ", flush=True)
    for target, runs in outcomes.items():
        recall, read = np.transpose(runs)
        figures = (recall >= target - SLACK).mean(), recall.min(), read.mean()
        print(TrackRecord(target, len(folders), len(runs), *(round(float(figure), 3) for figure in figures)))


if __name__ == "__main__":
    main()
