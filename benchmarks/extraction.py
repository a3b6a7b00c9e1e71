"""Score an extractor by the measures of Yun and others (2024): python -m benchmarks.extraction FOLDER [--llm]

FOLDER holds questions.csv, gold.csv and articles/, as docs/extraction.md describes. With --llm or --proposals it scores
those numbers as they came, and again after verifying. With neither it scores the reader alone.
"""

import argparse
import math
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.metrics import f1_score

from extraction.meta.effects import effects
from extraction.numbers.extracting import check, extract
from extraction.numbers.results import FIELDS, OutcomeType, Result, Values
from extraction.numbers.sheets import Asked, Numbers, read_numbers, read_questions
from llm.client import Client
from recallibrate.cli import CommandError
from recallibrate.commands.extract import add_readers, connected, workers
from screening.references.errors import Unreadable

Said = dict[str, float]


@dataclass(frozen=True)
class Case:
    gold: Numbers
    named: OutcomeType
    proposed: Said
    result: Result


def answer(asked: Asked, gold: Numbers, proposal: Numbers | None, client: Client | None) -> Case:
    """As in the paper, the type is a task of its own, and numbers are asked for with the right one."""
    typed = replace(asked.question, type=gold.type)
    found = extract(asked.document, replace(typed, type=""), client)
    named = found.result.type
    if proposal:
        return Case(gold, named, proposal.numbers, check(asked.document, typed, proposal.numbers))
    found = found if named == gold.type else extract(asked.document, typed, client)
    return Case(gold, named, plain(found.proposed), found.result)


def plain(values: Values) -> Said:
    return {name: value.number for name, value in values.items()}


def right_fields(said: Said, gold: Numbers) -> int:
    """Unknown equals unknown. An SD may be derived, so it gets 1% for rounding."""
    return sum(
        math.isclose(said.get(name, math.inf), gold.numbers.get(name, math.inf), rel_tol=0.01 if "sd" in name else 1e-9)
        for name in FIELDS[gold.type]
    )


def effect(said: Said, kind: OutcomeType) -> float:
    row = np.array([[said.get(name, math.nan) for name in FIELDS[kind]]])
    with np.errstate(all="ignore"):
        return float(effects(row, "OR" if kind == "binary" else "SMD", "fixed")[0][0])


def share(flags: list[bool]) -> str:
    return f"{mean(flags):.1%} ({sum(flags)}/{len(flags)})" if flags else "none"


def measures(cases: list[Case], answers: list[Said], kind: OutcomeType) -> dict[str, str]:
    fields, pairs = len(FIELDS[kind]), [(said, case.gold) for said, case in zip(answers, cases, strict=True)]
    right = [right_fields(*pair) for pair in pairs]
    errors = [abs(effect(said, kind) - effect(gold.numbers, kind)) for said, gold in pairs]
    errors = [error for error in errors if math.isfinite(error)]
    return {
        "All fields right": share([count == fields for count in right]),
        **{f"At least {least} right": share([count >= least for count in right]) for least in range(fields - 1, 0, -1)},
        f"Mean absolute error of {'log OR' if kind == 'binary' else 'g'}": (
            f"{mean(errors):.3f} (of {len(errors)})" if errors else "none"
        ),
        "Unknown where it is known": str(sum(bool(gold.numbers.keys() - said.keys()) for said, gold in pairs)),
        "Complete where it can be": share([len(said) == fields for said, gold in pairs if len(gold.numbers) == fields]),
    }


def report(cases: list[Case], proposed: bool) -> None:
    truth, named = [case.gold.type for case in cases], [case.named for case in cases]
    scores = f1_score(truth, named, labels=list(FIELDS), average=None, zero_division=0)
    print(f"Outcome type: {share([case.named == case.gold.type for case in cases])} right;", end=" ")
    print(f"F1 {scores[0]:.3f} (binary), {scores[1]:.3f} (continuous)")
    for kind, names in FIELDS.items():
        own = [case for case in cases if case.gold.type == kind]
        columns = {"Proposed": [case.proposed for case in own]} if proposed else {}
        columns["After verifying" if proposed else "Reader alone"] = [plain(case.result.values) for case in own]
        measured = [measures(own, answers, kind) for answers in columns.values()]
        print(f"\n{kind.capitalize():32}", *(f"{heading:18}" for heading in columns))
        for name in measured[0]:
            print(f"{name:32}", *(f"{column[name]:18}" for column in measured))
        proven = [case.result.status == "verified" for case in own]
        right = [right_fields(plain(case.result.values), case.gold) == len(names) for case in own]
        covered = [
            a and b for a, b, case in zip(proven, right, own, strict=True) if len(case.gold.numbers) == len(names)
        ]
        precision = share([each for each, verified in zip(right, proven, strict=True) if verified])
        print(f"Verified: {precision} right, covering {share(covered)} of the complete answers")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    add_readers(parser)
    options = parser.parse_args()
    try:
        gold = read_numbers(options.folder / "gold.csv")
        proposals = read_numbers(options.proposals) if options.proposals else {}
        questions = read_questions(options.folder / "questions.csv", options.folder / "articles")
        for asked in questions:
            if asked.fault or asked.id not in gold:
                raise Unreadable(asked.fault or f"gold.csv has no answer to question {asked.id}.")
        with connected(options) as client, workers(options) as pool:
            cases = list(pool.map(lambda each: answer(each, gold[each.id], proposals.get(each.id), client), questions))
    except (CommandError, Unreadable, OSError) as error:
        sys.exit(str(error))
    report(cases, bool(proposals or client))


if __name__ == "__main__":
    main()
