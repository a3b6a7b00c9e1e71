"""How many wrong exclusions the second looks bring back, for docs/methods.md.

python -m benchmarks.slips FOLDER

FOLDER is as for benchmarks.reviews. Each review is replayed twice, with a random 5% of its includes excluded.
"""

import argparse
from pathlib import Path

import numpy as np

from calibration.review import Label, Rules
from calibration.simulation import screen
from recallibrate.commands.simulate import featurize, read_labelled

SLIPS = 0.05


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    totals = np.zeros(4, int)
    for file in sorted(parser.parse_args().folder.glob("*/records.csv")):
        labelled = read_labelled(file, "label")
        features = featurize(labelled, file.with_name("criteria.txt").read_text(encoding="utf-8"), embeddings=True)
        truth, includes = labelled.truth, np.flatnonzero(labelled.truth)
        for seed in range(2):
            said = truth.copy()
            said[np.random.default_rng(seed).choice(includes, max(1, round(SLIPS * len(includes))), replace=False)] = 0
            fit = next(fit for fit, _ in screen(features, said, Rules(seed=seed)) if fit.evidence.can_finish)
            excluded = fit.review.label == Label.EXCLUDE
            totals += len(fit.second_look), excluded.sum(), truth[fit.second_look].sum(), truth[excluded].sum()
    print("Second looks at {} of {} exclusions brought back {} of {} slips.".format(*totals))


if __name__ == "__main__":
    main()
