"""The measured record in docs/methods.md, from a fully labelled review with one or more score columns.

python -m benchmarks.thresholds FILE --label COL --score COL [COL ...]
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np

from calibration import audit, reuse
from calibration.calibrators import fit_isotonic, fit_sigmoid
from calibration.review import Bools, Borrowed, Floats
from calibration.split import three_way
from calibration.threshold import SLACK, plain, sampled
from screening.references.tables import read_table

RUNS = 400
Chance = np.random.Generator
# Invented scores, given which records are includes. The adversarial one puts a tenth of them at the very bottom.
SCORES: dict[str, Callable[[Bools, Chance], Floats]] = {
    "good": lambda include, chance: chance.normal(2.5 * include),
    "useless": lambda include, chance: chance.normal(size=len(include)),
    "adversarial": lambda include, chance: chance.normal(4.0 * include - 9 * (include & (include.cumsum() % 10 == 0))),
}


def calibrators(score: Floats, label: Floats, chance: Chance) -> None:
    ratios = []
    for includes in (10, 20, 30, 50, 100):
        losses = np.zeros(2)
        for _ in range(RUNS // 4):
            sample, rest = np.split(chance.permutation(len(label)), [round(includes / label.mean())])
            for at, fitted in enumerate(fit(score[sample], label[sample]) for fit in (fit_isotonic, fit_sigmoid)):
                losses[at] -= np.log(abs(1 - label[rest] - fitted.predict(score[rest]))).sum()
        ratios.append(f"{includes}: {losses[0] / losses[1]:.2f}")
    print("  log loss of isotonic over sigmoid, by includes:", *ratios)


def thresholds(score: Floats, label: Floats, target: float, chance: Chance, share: float = 0.4) -> None:
    results: dict[str, list[tuple[bool, float]]] = {"plain": [], "whole review": [], "rest only": []}
    for _ in range(RUNS):
        sample = chance.random(len(label)) < share
        found = score[sample & (label == 1)]
        cuts = plain(found, target), sampled(found, target, share), sampled(found, target, share, rest_only=True)
        for name, cut in zip(results, cuts, strict=True):
            keep = score >= (-np.inf if cut is None else cut)
            includes = (label == 1) & (~sample | (name == "whole review"))
            results[name].append(((keep | sample)[includes].mean() >= target - SLACK, keep[~sample].mean()))
    print(f"  {target:.0%}:", *("{} met {:.0%} kept {:.0%};".format(k, *np.mean(v, 0)) for k, v in results.items()))


def splits(score: Floats, label: Floats, target: float = 0.9) -> None:
    rows = [
        ((after.confusion.recall or 0) >= target, before.brier, after.brier, before.ece, after.ece)
        for seed in range(RUNS)
        if (report := three_way(score, label, target, seed)) and (before := report.before) and (after := report.after)
    ]
    if rows:
        print("  three-way split: met {:.0%}, Brier {:.3f} to {:.3f}, ECE {:.3f} to {:.3f}".format(*np.mean(rows, 0)))


def borrowing(score: Floats, label: Floats, chance: Chance) -> None:
    """Lend a random 40%, and look after every 20 of the next 400 labels."""
    rates = []
    for spoiled in (0, 0.25, 1):
        dropped = 0
        for _ in range(RUNS // 4):
            lent, own = np.split(chance.permutation(len(label)), [round(0.4 * len(label))])
            borrowed = Borrowed(score[lent].tolist(), label[lent].tolist())
            llm = np.where(chance.random(len(own)) < spoiled, chance.choice(score, len(own)), score[own])
            dropped += not all(reuse.fits(borrowed, llm[:n], label[own][:n]) for n in range(20, 401, 20))
        rates.append(f"{spoiled:.0%}: {dropped / (RUNS // 4):.0%}")
    print("  borrowed calibration dropped, by share of scores replaced at random:", *rates)


def audit_errs(include: Bools, score: Floats, chance: Chance) -> bool:
    """Whether the bound is ever too low, looking after every record. Draws and ranked reading take turns."""
    unread = np.argsort(score)[: -len(score) // 5].tolist()  # The best fifth was read before the audit.
    was_include, pool_size, left_then, left = [], [], [], int(include[unread].sum())
    for turn in range(len(unread)):
        if not left:
            break
        record = unread.pop() if turn % 2 else unread.pop(chance.integers(len(unread)))
        if not turn % 2:
            was_include.append(include[record])
            pool_size.append(len(unread) + 1)
            left_then.append(left)
        left -= include[record]
        if audit.missed_at_most(was_include, pool_size, np.array(left_then) - left) < left:
            return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--label", required=True)
    parser.add_argument("--score", required=True, nargs="+")
    options, chance = parser.parse_args(), np.random.default_rng(0)
    table = read_table(options.file)
    for column in options.score:
        rows = np.array([table.numbers(column), table.labels(options.label)], dtype=float)
        score, label = rows[:, ~np.isnan(rows).any(axis=0)]
        print(column)
        calibrators(score, label, chance)
        for target in (0.8, 0.9, 0.95):
            thresholds(score, label, target, chance)
        splits(score, label)
        borrowing(score, label, chance)
    include = np.arange(300) < 50
    for name, scorer in SCORES.items():
        errors = [audit_errs(include, scorer(include, chance), chance) for _ in range(RUNS)]
        print(f"audit with a {name} score: bound ever too low in {np.mean(errors):.1%}")


if __name__ == "__main__":
    main()
