"""The measured record in docs/benchmarks.md: an import through the site, side by side with ASReview.

python -m benchmarks.imports [--peer PROGRAM] [--records N] [--formats csv ris xlsx] [--reviews FOLDER]

PROGRAM is `asreview` in an environment of its own. Each tool is started afresh on a scratch folder, and timed from the
start of the upload until the records are in the project. The records are invented citations, a fifth of them
duplicates, or else titles and abstracts mixed from real reviews. Memory is read from /proc.
"""

import argparse
import sys
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import corpus
from benchmarks.duplicates import MOST_MEGABYTES, invented
from benchmarks.speed.peer import running
from benchmarks.visitor import Visitor
from benchmarks.watching import peaks
from recallibrate.commands.convert import written
from screening.references.reference import Reference
from tests.site import NO_EMBEDDINGS, Site

SHARE_OF_TIME = 0.5
POLL_SECONDS = 0.25
SETTLING_SECONDS = 5  # A person takes longer than this to choose a file.


def records(reviews: Path | None, count: int) -> Iterable[Reference]:
    if reviews is None:
        return (reference for _, reference in invented(count))
    mixed = corpus(reviews, count)
    return map(Reference, mixed.titles, mixed.abstracts)


def ours(file: Path, count: int) -> tuple[float, float]:
    with TemporaryDirectory() as data, Site("serve", "--data", data, **NO_EMBEDDINGS) as site:
        visitor = Visitor(site.link)
        visitor.create_project("Does it import?")
        time.sleep(SETTLING_SECONDS)
        start = time.perf_counter()
        visitor.send(file)
        while "hx-trigger" in visitor.page("import/"):
            time.sleep(POLL_SECONDS)
        result = time.perf_counter() - start, max(peaks(site.process.pid))
        assert f"<strong>{count:,} records" in visitor.page("import/")
        return result


def theirs(file: Path, count: int, program: Path) -> tuple[float, float]:
    with running(program) as peer:
        time.sleep(SETTLING_SECONDS)
        start = time.perf_counter()
        peer.upload(file)
        result = time.perf_counter() - start, max(peaks(peer.pid))
        assert peer.http.get(f"projects/{peer.id}/data").json()["n_rows"] == count
        return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", type=Path, metavar="PROGRAM")
    parser.add_argument("--records", type=int, default=50_000)
    parser.add_argument("--formats", nargs="+", choices=("csv", "ris", "xlsx"), default=["csv", "ris"])
    parser.add_argument("--reviews", type=Path, metavar="FOLDER", help="see benchmarks/corpus.py")
    parser.add_argument("--letters", type=int, metavar="N", help="cut the abstracts short, to fit a limit of size")
    options = parser.parse_args()
    made = records(options.reviews, options.records)
    references = [replace(one, abstract=one.abstract[: options.letters]) for one in made]
    met = True
    for format in options.formats:
        with TemporaryDirectory() as scratch:
            with (file := Path(scratch, f"records.{format}")).open("wb") as output:
                output.writelines(written(lambda: references, format))
            seconds, peak = ours(file, options.records)
            told = f"{format}, {options.records:,} records, {file.stat().st_size / 2**20:.0f} MB: "
            told += f"{seconds:.1f} s and {peak:.0f} MB"
            met &= peak < MOST_MEGABYTES
            if options.peer:
                peer_seconds, peer_peak = theirs(file, options.records, options.peer.absolute())
                told += f"; ASReview {peer_seconds:.1f} s and {peer_peak:.0f} MB; ×{seconds / peer_seconds:.2f}"
                met &= seconds <= SHARE_OF_TIME * peer_seconds
            print(told, flush=True)
    sys.exit(not met)


if __name__ == "__main__":
    main()
