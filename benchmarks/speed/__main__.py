"""Speed, side by side with ASReview: python -m benchmarks.speed [--reviews FOLDER] [--records N ...] [--peer PROGRAM]

Each tool is started afresh with its defaults and given the same file, and one reviewer decides truthfully over HTTP.
Exits 0 only when every goal holds at every size.
"""

import argparse
import csv
import io
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from benchmarks.corpus import Corpus, add_reviews_argument, corpus
from benchmarks.speed import ours, peer
from benchmarks.speed.painting import weight_and_paint
from benchmarks.timing import milliseconds, p95
from benchmarks.watching import until

SETTLING_SECONDS = 10  # A person takes longer than this to choose a file.
DECISIONS, PAUSE_SECONDS = 200, 0.15
RANKINGS = 7
QUERIES = 5


class Goal(NamedTuple):
    title: str
    times_faster: float = 0
    under: float = float("inf")
    unit: str = "ms"


GOALS = {
    "next": Goal("Decision to next record, p95", times_faster=5, under=25),
    "paint": Goal("Key press to next card painted, p95", under=50),
    "ranking": Goal("Decision to new ranking", times_faster=3),
    "upload": Goal("Upload to first ranked record", times_faster=2),
    "search": Goal("Search", times_faster=10),
    "export": Goal("Export everything", times_faster=2),
    "slider": Goal("Slider move", under=50),
    "page": Goal("Screening page, cold", under=150, unit="kB"),
}


def use(tool: ours.Ours | peer.Peer, records: Corpus, file: Path) -> dict[str, float]:
    def decide() -> None:
        tool.decide(records.labels[tool.row])

    def rank() -> None:
        decide()
        until(tool.ranked)

    time.sleep(SETTLING_SECONDS)
    times, waits = {"upload": milliseconds(lambda: tool.begin(file, records.labels))}, []
    for _ in range(DECISIONS):
        waits.append(milliseconds(decide))
        time.sleep(PAUSE_SECONDS)
    times["next"] = p95(waits)
    time.sleep(SETTLING_SECONDS)
    tool.rank_again()
    until(tool.ranked)
    times["ranking"] = float(np.median([time.sleep(1) or milliseconds(rank) for _ in range(RANKINGS)]))
    queries = [" ".join(sorted(title.split(), key=len)[-2:]) for title in records.titles[-QUERIES:]]
    times["search"] = float(np.median([milliseconds(lambda words=words: tool.search(words)) for words in queries]))
    times["export"] = milliseconds(tool.export, 3)
    assert len(list(csv.reader(io.StringIO(tool.export(), newline="")))) > 0.99 * len(records.titles)
    return times


def race(records: Corpus, program: Path) -> tuple[dict[str, float], dict[str, float]]:
    with TemporaryDirectory() as scratch:
        file = records.write(Path(scratch, "records.csv"))
        with ours.running(records.criteria) as tool:
            own, targets = use(tool, records, file), iter(range(80, 100))
            own["slider"] = milliseconds(lambda: tool.visitor.page("recall/preview/", target=next(targets)), 20)
            own["page"], own["paint"] = weight_and_paint(tool.visitor, records.labels)
        with peer.running(program) as tool:
            return own, use(tool, records, file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_reviews_argument(parser)
    parser.add_argument("--records", type=int, nargs="+", default=[5_000, 50_000], metavar="N")
    parser.add_argument("--peer", type=Path, metavar="PROGRAM", help="default: install ASReview in a cache folder")
    options = parser.parse_args()
    program, met = options.peer.absolute() if options.peer else peer.installed(), []
    for count in options.records:
        own, theirs = race(corpus(options.reviews, count), program)
        print(f"{f'{count:,} records':38}{'Ours':>10}{'ASReview':>14}")
        figures = []
        for name, goal in GOALS.items():
            ratio = theirs.get(name, 0) / own[name]
            met.append(ratio >= goal.times_faster and own[name] < goal.under)
            figure = f"{own[name]:.0f} {goal.unit}"
            beside = f"{theirs[name]:11.0f} ms  ×{ratio:.1f} (goal {goal.times_faster})" if ratio else ""
            print(f"{goal.title:38}{figure:>10}{beside:36}{'' if met[-1] else 'MISSED'}".rstrip(), flush=True)
            figures.append(f"{name} {figure}" + f" ×{ratio:.1f}" * bool(ratio))
    print(f"speed: {sum(met)} of {len(met)} goals met; at {count:,} records: {', '.join(figures)}")
    sys.exit(not all(met))


main()
