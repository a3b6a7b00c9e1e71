"""The measured record in docs/files.md: side by side with bib-dedupe, then at scale on invented records.

python -m benchmarks.duplicates FOLDER --peer PYTHON

FOLDER has a folder for each set, with records.csv (id, title, authors, year, journal, volume, issue, pages, doi,
abstract) and clusters.csv (id, cluster). PYTHON belongs to an environment that has bib-dedupe.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import accumulate
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from screening.references.duplicates.matching import Matches, find
from screening.references.reading import stream
from screening.references.reference import Reference
from screening.references.tables import read_table

SHARE_FOUND, TIMES_FASTER, MOST_GROWTH, MOST_MEGABYTES = 0.99, 10, 2, 1000
# Both tools are timed from the file to the clusters, without their imports. This one may use every core.
PEER = """
import json, sys, time
import pandas
from bib_dedupe.bib_dedupe import block, cluster, match, prep
start = time.perf_counter()
records = pandas.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
records = records.rename(columns={"authors": "author", "issue": "number"}).drop(columns="id")
records["ID"], records["ENTRYTYPE"] = records.index.astype(str), "article"
clusters = cluster(match(block(prep(records))))
print(json.dumps([time.perf_counter() - start, [[int(at) for at in members] for members in clusters]]))
"""


def scored(clusters: list[list[int]], gold: list[str]) -> tuple[int, int]:
    """Duplicates found, and false merges."""
    papers = [len({gold[at] for at in cluster}) for cluster in clusters]
    return sum(map(len, clusters)) - sum(papers), sum(papers) - len(papers)


def left_to_confirm(matches: Matches, gold: list[str]) -> int:
    """The further duplicates that a person finds by going through the unsure pairs."""
    joined: dict[int, set[int]] = {}
    for first, second, _ in matches.unsure:
        if gold[first] == gold[second]:
            group = joined.get(first, {first}) | joined.get(second, {second})
            joined |= dict.fromkeys(group, group)
    return len(joined) - len({min(group) for group in joined.values()})


def side_by_side(folder: Path, python: Path) -> tuple[float, ...]:
    """Our seconds, duplicates found and false merges, then the peer's."""
    path, labels = folder.resolve() / "records.csv", read_table(folder / "clusters.csv")
    paper = dict(zip(labels.column("id"), labels.column("cluster"), strict=True))
    gold = [paper[id] for id in read_table(path).column("id")]
    start = time.perf_counter()
    matches = find(reference for reference, _ in stream(path).everything())
    ours = (time.perf_counter() - start, *scored(matches.clusters, gold))
    with TemporaryDirectory() as scratch:
        done = subprocess.run([python.absolute(), "-c", PEER, path], capture_output=True, text=True, cwd=scratch)
    if done.returncode:
        sys.exit(f"bib-dedupe failed:\n{done.stderr[-2000:]}")
    seconds, clusters = json.loads(done.stdout.splitlines()[-1])
    peer = (seconds, *scored(clusters, gold))
    told = "{:.2f} s, {} found, {} false".format
    print(f"{folder.name}: {len(gold):,} records, {len(gold) - len(set(gold))} duplicates.", end=" ")
    unsure = f"{len(matches.unsure)} unsure pairs holding {left_to_confirm(matches, gold)} more"
    print(f"Ours: {told(*ours)}, {unsure}. bib-dedupe: {told(*peer)}.", flush=True)
    return ours + peer


def invented(count: int) -> Iterator[tuple[int, Reference]]:
    """Each record with its paper's number. A fifth are copies; many share a title, a DOI or a stock phrase."""
    chance = random.Random(0)
    words = ["".join(chance.choices("eeeaaiioonnttrrsslcdmpughbfvy", k=chance.randint(3, 10))) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def text(length: int) -> str:
        return " ".join(chance.choices(words, cum_weights=weights, k=length))

    sentences = [f"{text(20)} {chance.randrange(999)}." for _ in range(20_000)]
    recent: list[tuple[int, Reference]] = []
    for number in range(count):
        if recent and chance.random() < 0.2:
            paper, one = chance.choice(recent)
            yield paper, replace(one, title=one.title.upper() + ".", doi="", abstract=one.abstract[:700])
            continue
        kind, page = chance.random(), chance.randint(1, 2000)
        usual = text(11) + chance.choice(("", "", ": a randomised controlled trial"))
        reference = Reference(
            title="Editorial" if kind < 0.02 else "" if kind < 0.04 else usual,
            abstract=" ".join(chance.choices(sentences, k=10)),
            authors=[f"{name.title()}, A." for name in chance.choices(words[:3000], k=5)],
            year=chance.randint(1995, 2025),
            journal=f"Journal of {chance.choice(words[:500])}",
            doi="10.5555/supplement" if kind > 0.98 else f"10.5555/{number}",
            source="ris",
            fields={"VL": [str(chance.randint(1, 60))], "SP": [str(page)], "EP": [str(page + 8)]},
        )
        recent = [*recent[-99:], (number, reference)]
        yield number, reference


def at_scale(count: int) -> tuple[float, float, int]:
    """Seconds without those for inventing the records, peak megabytes, and false merges. Needs a fresh process."""
    start = time.perf_counter()
    gold = [str(paper) for paper, _ in invented(count)]
    middle = time.perf_counter()
    matches = find(reference for _, reference in invented(count))
    seconds = time.perf_counter() - middle - (middle - start)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    found, false = scored(matches.clusters, gold)
    counts = f"{found:,} of {count - len(set(gold)):,} found, {false} false, {len(matches.unsure):,} unsure"
    print(f"{count:,} invented records: {seconds:.1f} s, {megabytes:.0f} MB, {counts}.", flush=True)
    return seconds, megabytes, false


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", type=Path, required=True, metavar="PYTHON")
    parser.add_argument("--only", default="", metavar="NAME", help="just the sets with this in their name")
    parser.add_argument("--records", type=int, default=200_000, help="how many invented records to go up to")
    options = parser.parse_args()
    folders = [
        path.parent for path in sorted(options.folder.glob("*/clusters.csv")) if options.only in path.parent.name
    ]
    if not folders:
        parser.error(f"{options.folder} holds no such set.")
    results = [side_by_side(folder, options.peer) for folder in folders]
    seconds, found, false, peer_seconds, peer_found, peer_false = map(sum, zip(*results, strict=True))
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        small, _, large = pool.map(at_scale, (options.records // 10, options.records // 2, options.records))
    growth, faster = large[0] / small[0] / 10, peer_seconds / seconds
    print(
        f"{found} found and {false} false (bib-dedupe {peer_found} and {peer_false}), {faster:.0f} times as fast; "
        f"{options.records:,} records in {large[0]:.0f} s and {large[1]:.0f} MB, with {large[2]} false, "
        f"at {growth:.2f} times the time per record of a tenth as many"
    )
    right = found >= SHARE_FOUND * peer_found and not false and not large[2]
    sys.exit(not (right and faster >= TIMES_FASTER and growth <= MOST_GROWTH and large[1] < MOST_MEGABYTES))


if __name__ == "__main__":
    main()
