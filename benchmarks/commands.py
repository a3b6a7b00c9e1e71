"""Each file command, from start to exit, on a small and a large input: python -m benchmarks.commands [--reviews FOLDER]

Exits 0 when ten times the input takes no more than twelve times as long.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.corpus import add_reviews_argument, corpus
from benchmarks.timing import timed
from tests.extraction.trials import article
from tests.site import NO_EMBEDDINGS

MOST_GROWTH = 12
COMMANDS = {
    "5,000 records": ["convert records.ris --to csv", "dedupe records.ris"],
    "5,000 scores": ["calibrate scores.csv --score score --label label --target 0.9", "confidence scores.csv"],
    "500 records": ["simulate labelled.csv --label label --criteria criteria.txt --target 0.95"],
    "10 trials": ["extract questions.csv --articles .", "meta trials.csv --measure RR --method reml-hk --plot a.pdf"],
}


def write_inputs(folder: Path, reviews: Path | None, scale: int) -> None:
    chance, records, trials = np.random.default_rng(0), corpus(reviews, 5_000 * scale), range(10 * scale)
    records.write(folder / "records.ris")
    (folder / "criteria.txt").write_text(records.criteria, encoding="utf-8")
    table = pd.DataFrame({"title": records.titles, "abstract": records.abstracts, "label": np.int8(records.labels)})
    table[: 500 * scale].to_csv(folder / "labelled.csv", index=False)

    score = chance.beta(0.3, 2, len(table))
    label = np.int8(chance.random(len(table)) < score)
    rating = np.array(["Low", "Medium", "High", "Very High"])[np.digitize(abs(score - 0.5), [0.1, 0.25, 0.4])]
    scores = {"score": score, "label": label, "human": label, "ai": np.int8(score > 0.5), "confidence": rating}
    pd.DataFrame(scores).to_csv(folder / "scores.csv", index=False)

    counts = pd.DataFrame({"study": [f"Trial {n}" for n in trials], "n1": 40, "n2": 50})
    counts = counts.assign(events1=chance.integers(3, 15, len(trials)), events2=chance.integers(8, 25, len(trials)))
    counts.to_csv(folder / "trials.csv", index=False)
    for number in trials:
        (folder / f"{number}.txt").write_bytes(article("a ward", counts.events1[number], counts.events2[number]))
    question = {"intervention": "Warm socks", "comparator": "Usual care", "outcome": "Shivering"}
    questions = pd.DataFrame({"id": trials, "article": [f"{number}.txt" for number in trials], **question})
    questions.to_csv(folder / "questions.csv", index=False)


def seconds(command: str, folder: Path) -> float:
    def run() -> None:
        program = [sys.executable, "-m", "recallibrate", *command.split()]
        ended = subprocess.run(program, cwd=folder, env=os.environ | NO_EMBEDDINGS, capture_output=True, text=True)
        assert ended.returncode == 0, ended.stderr

    return timed(run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_reviews_argument(parser)
    reviews, growth = parser.parse_args().reviews, []
    with TemporaryDirectory() as small, TemporaryDirectory() as large:
        write_inputs(Path(small), reviews, 1)
        write_inputs(Path(large), reviews, 10)
        for size, commands in COMMANDS.items():
            for command in commands:
                once, tenfold = seconds(command, Path(small)), seconds(command, Path(large))
                print(f"{command.split()[0]:12}{size:15}{once:6.1f} s; ten times as many{tenfold:6.1f} s", flush=True)
                growth.append(tenfold / once)
    print(f"commands: ten times the input takes at most {max(growth):.1f} times as long (goal {MOST_GROWTH})")
    sys.exit(max(growth) > MOST_GROWTH)


if __name__ == "__main__":
    main()
