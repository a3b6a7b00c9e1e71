"""Compare the meta-analysis with results recorded from R's metafor: `python -m benchmarks.metafor metafor.json`.

Its `datasets` each have `studies` and, under `measures`, what escalc, rma, regtest, confint and leave1out gave.
"""

import argparse
import json
import math
import sys
from collections import defaultdict
from pathlib import Path

from extraction.meta.analysis import analyse
from extraction.meta.choices import MEASURES, RANDOM
from extraction.meta.study import Study

METHODS = {"IV_fixed": "fixed", "DL": "dl", "REML": "reml", "REML_HK_truncated": "reml-hk", "MH": "mh", "Peto": "peto"}
TOLERANCE = 1e-6  # metafor stops iterating short of a τ² of 0, which leaves an I² of about 1e-7 percent.


def pooled_pairs(ours, theirs):
    """Leave-one-out records fewer values than a whole fit."""
    values = vars(ours.effect) | {"stat": ours.effect.statistic}
    if spread := ours.heterogeneity:
        values |= {"Q": spread.q, "Q_p": spread.p, "I2": spread.i2, "tau2": spread.tau2 or 0}
    return [(name, values[name], theirs[name]) for name in values if theirs.get(name) is not None]


def pairs(analysis, results, fit):
    """What is compared, our value and metafor's. None stands where we have no value."""
    yield from pooled_pairs(analysis.pooled, fit)
    prefix = "peto_" if analysis.method == "peto" else ""
    for row, y, v in zip(analysis.rows, results[f"{prefix}yi"], results[f"{prefix}vi"], strict=True):
        yield "study effect", row.effect and row.effect.estimate, y
        yield "study variance", row.effect and row.effect.se**2, v
    weights = [[weight for weight in each if weight] for each in (analysis.pooled.weights, fit["weights_percent"])]
    yield from (("weight", *pair) for pair in zip(*weights, strict=True))
    if fit.get("pi_t_k_minus_2"):
        yield from (
            ("prediction", *pair) for pair in zip(analysis.pooled.prediction, fit["pi_t_k_minus_2"], strict=True)
        )
    if analysis.method in RANDOM and "low" in (ends := results.get("tau2_ci_Qprofile") or {}):
        yield "tau2 interval", analysis.tau2_interval[0], ends["low"]
        yield "tau2 interval", analysis.tau2_interval[1], ends["high"]
    if not prefix and "t" in (egger := results["egger"]):
        line = analysis.egger and analysis.egger.intercept
        for ours, theirs in {"estimate": "intercept", "se": "intercept_se", "statistic": "t", "p": "p"}.items():
            yield "Egger", getattr(line, ours, None), egger[theirs]
    if omissions := fit.get("leave_one_out"):
        # metafor also omits, to no effect, the studies that have no ratio.
        if len(omissions) == len(analysis.rows):
            omissions = [each for each, row in zip(omissions, analysis.rows, strict=True) if row.counts]
        for ours, theirs in zip(analysis.leave_one_out, omissions, strict=True):
            yield from (("leave-one-out", *pair) for _, *pair in pooled_pairs(ours.pooled, theirs))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    tally = defaultdict(list)
    for name, dataset in json.loads(parser.parse_args().file.read_text())["datasets"].items():
        studies = [Study(row.pop("study"), **row) for row in dataset["studies"]]
        for measure in MEASURES.keys() & dataset["measures"].keys():
            results = dataset["measures"][measure]
            for method in METHODS.keys() & results["pooled"].keys():
                analysis = analyse(studies, measure, METHODS[method])
                for what, ours, theirs in pairs(analysis, results, results["pooled"][method]):
                    both = ours is not None and theirs is not None
                    equal = math.isclose(ours, theirs, rel_tol=TOLERANCE, abs_tol=TOLERANCE) if both else ours is theirs
                    tally[what].append(equal)
                    if not equal:
                        print(name, measure, method, what, ours, theirs, file=sys.stderr)
    tally["all"] = [equal for each in tally.values() for equal in each]
    for what, outcomes in tally.items():
        print(f"{what:<16}{sum(outcomes):>7,} of {len(outcomes):,} equal")
    sys.exit(not all(tally["all"]))


if __name__ == "__main__":
    main()
