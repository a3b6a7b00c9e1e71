"""How long a reviewer waits: python -m benchmarks.decisions FOLDER [--copies N]

FOLDER holds records.csv (title, abstract, label) and criteria.txt. The real site is started on a scratch folder, and
one reviewer decides truthfully over HTTP while the workers refit and embed. Exits 0 when decisions meet their goal.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.visitor import Visitor
from tests.site import Site

GOAL_MS = 25
DECISIONS = 200
PAUSE_SECONDS = 0.15
PAGES = ["", "screen/", "recall/", "records/", "queue/", "ai/", "import/"]


def enlarged(records: pd.DataFrame, copies: int) -> pd.DataFrame:
    """Further copies have their words shuffled, so that they keep the vocabulary and are no duplicates."""
    chance = np.random.default_rng(0)
    texts = records[["title", "abstract", "label"]].fillna("")

    def shuffled(text: str) -> str:
        return " ".join(chance.permutation(text.split()))

    others = [
        texts.assign(title=texts.title.map(shuffled), abstract=texts.abstract.map(shuffled)) for _ in range(copies - 1)
    ]
    return pd.concat([texts, *others], ignore_index=True)


def milliseconds(action: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return 1000 * float(np.median(times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    options = parser.parse_args()
    records = enlarged(pd.read_csv(options.folder / "records.csv"), options.copies)

    with tempfile.TemporaryDirectory() as scratch, Site("serve", "--data", Path(scratch, "data")) as site:
        records[["title", "abstract"]].to_csv(file := Path(scratch, "records.csv"), index=False)
        visitor = Visitor(site.link)
        visitor.create_project((options.folder / "criteria.txt").read_text(encoding="utf-8"))
        time.sleep(5)  # A person takes longer than this to choose a file.
        timings = {"import": milliseconds(lambda: visitor.upload(file)), "first card": milliseconds(visitor.sit_down)}
        waits, found = [], 0
        for _ in range(DECISIONS):
            label = int(records.label[int(visitor.hand[0]) - 1])  # A new site numbers records from 1.
            waits.append(1000 * visitor.decide("include" if label else "exclude"))
            found += label
            time.sleep(PAUSE_SECONDS)
        for path in PAGES:
            timings[f"page /{path}"] = milliseconds(lambda path=path: visitor.page(path), 5)
        timings["slider move"] = milliseconds(lambda: visitor.page("recall/preview/", target=90), 21)
        timings["search"] = milliseconds(lambda: visitor.page("records/", q="randomised trial"), 5)
        for extension in ("csv", "ris"):
            timings[f"export {extension}"] = milliseconds(lambda to=extension: visitor.page(f"records/export.{to}"))

    for name, value in timings.items():
        print(f"{name:16}{value:9.0f} ms")
    median, slow = np.percentile(waits, [50, 95])
    print(
        f"{len(records)} records: decision to next card p50 {median:.1f} ms, p95 {slow:.1f} ms (goal {GOAL_MS}); "
        f"{found} of {records.label.sum()} includes in the first {DECISIONS}"
    )
    sys.exit(int(slow > GOAL_MS))


if __name__ == "__main__":
    main()
