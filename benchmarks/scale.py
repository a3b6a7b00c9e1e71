"""Whether a large project stays quick on PostgreSQL: python -m benchmarks.scale [--reviews FOLDER] [--records N M]

For each size, the production site is started afresh, without sentence embeddings. One file is imported and screened,
and meanwhile a neighbour imports a small one. Memory is the sum of the site's processes' peaks, read from /proc; it
leaves out PostgreSQL's. Exits 0 when times and memory grow no faster than the records, and both waits meet their goals.
"""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.corpus import Corpus, add_reviews_argument, corpus
from benchmarks.timing import p95, timed
from benchmarks.visitor import Visitor
from benchmarks.watching import peaks, until
from tests.cluster import Cluster
from tests.site import NO_EMBEDDINGS

DECIDING_MS, NEIGHBOUR_SECONDS = 50, 15
NOISE = 1.2  # Two runs of one size can differ by this much.
GROWING = ("import, s", "first ranking, s", "vectors, s", "refit, s", "memory, MB")
DECISIONS, PAUSE_SECONDS, REFITS = 200, 0.15, 9
NEIGHBOUR_RECORDS = 1000
SETTLING_SECONDS = 5
PAGES = ("", "recall/", "recall/preview/?target=90", "records/", "records/?q=randomised+trial", "queue/", "import/")


def measure(records: Corpus, small: Corpus, scratch: Path) -> dict[str, float]:
    files = records.write(scratch / "large.csv"), small.write(scratch / "small.csv")
    with Cluster(scratch / "data", one_session=True, **NO_EMBEDDINGS) as site, ThreadPoolExecutor() as meanwhile:
        visitor, ask = Visitor(site.link), site["postgres"].query
        visitor.create_project(records.criteria)
        neighbour = copy(visitor)
        neighbour.create_project(small.criteria)

        def wait_for(rows: str) -> None:
            until(lambda: ask(f"SELECT 1 FROM screening_{rows} LIMIT 1"))

        def refitted() -> None:
            wait_for("job WHERE project_id = 1 AND kind = 'refit' AND NOT wanted AND claim IS NULL AND error = ''")

        def cut_in() -> float:
            wait_for("record")
            return timed(lambda: (neighbour.send(files[1]), wait_for("storedfit WHERE project_id = 2")))

        def decide() -> float:
            return visitor.decide("include" if labels[int(visitor.hand[0])] else "exclude")

        time.sleep(SETTLING_SECONDS)
        neighbours_wait = meanwhile.submit(cut_in)
        figures = {
            "import, s": timed(
                lambda: (visitor.send(files[0]), wait_for("upload WHERE id = 1 AND state <> 'waiting'"))
            ),
            "first ranking, s": timed(lambda: wait_for("storedfit WHERE project_id = 1")),
            "vectors, s": timed(refitted),
            "neighbour's first ranking, s": neighbours_wait.result(),
        }
        positions = ask("SELECT id, position FROM screening_record WHERE upload_id = 1")
        labels = {pk: records.labels[position] for pk, position in positions}
        assert len(labels) == len(records.labels)
        visitor.sit_down()
        waits = []
        for _ in range(DECISIONS):
            waits.append(decide())
            time.sleep(PAUSE_SECONDS)
        refitted()
        figures["deciding p95, ms"] = 1000 * p95(waits)
        figures["refit, s"] = np.median([timed(lambda: (decide(), refitted())) for _ in range(REFITS)])
        for path in PAGES:
            times = [timed(lambda at=path: visitor.http.get(visitor.project + at).raise_for_status()) for _ in range(5)]
            figures[f"/{path}, ms"] = 1000 * np.median(times)
        memory = {name: sum(peaks(site[name].process.pid)) for name in ("web", "fit", "files", "llm", "sweep")}
        return figures | {f"{name}, MB": each for name, each in memory.items()} | {"memory, MB": sum(memory.values())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_reviews_argument(parser)
    parser.add_argument("--records", type=int, nargs=2, default=[50_000, 500_000], metavar=("N", "M"))
    options = parser.parse_args()
    (few, many), results = sorted(options.records), []
    for count in few, many:
        with TemporaryDirectory() as scratch:
            made = corpus(options.reviews, count), corpus(options.reviews, NEIGHBOUR_RECORDS)
            results.append(measure(*made, Path(scratch)))
    small, large = results
    print(f"{'':36}{few:>12,}{many:>12,}")
    for name in small:
        print(f"{name:36}{small[name]:12,.1f}{large[name]:12,.1f}")
    growth = {name.partition(",")[0]: large[name] / small[name] for name in GROWING}
    deciding, neighbour = large["deciding p95, ms"], large["neighbour's first ranking, s"]
    print(
        f"×{many / few:g} records: {', '.join(f'{name} ×{times:.1f}' for name, times in growth.items())}; "
        f"at {many:,}, deciding p95 {deciding:.0f} ms (goal {DECIDING_MS}), "
        f"a neighbour waits {neighbour:.1f} s (goal {NEIGHBOUR_SECONDS})"
    )
    sys.exit(int(max(growth.values()) > NOISE * many / few or deciding >= DECIDING_MS or neighbour > NEIGHBOUR_SECONDS))


if __name__ == "__main__":
    main()
