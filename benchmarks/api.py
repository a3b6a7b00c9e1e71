"""How long the API and the archive take: python -m benchmarks.api [--reviews FOLDER] [--records N]

The real site is started on a scratch folder, without embeddings. Exits 0 when every call but the files' meets its goal
and the imported project equals the original.
"""

import argparse
import re
import sys
import tempfile
import time
import uuid
from pathlib import Path
from typing import Any

import httpx2
import numpy as np

from benchmarks.corpus import add_reviews_argument, corpus
from benchmarks.timing import milliseconds
from benchmarks.visitor import Visitor
from tests.site import NO_EMBEDDINGS, Site

GOAL_MS = 200
DECISIONS = 100
READS = [
    "",
    "/imports",
    "/records",
    "/records?size=500",
    "/records?q=randomised",
    "/records/1",
    "/decisions",
    "/recall",
]


class Script:
    def __init__(self, site: Site) -> None:
        page = Visitor(site.link).post("/tokens/", name="A", days=7, writes="on").text
        token = re.findall(r'"(rcl_[\w-]+)"', page)[0]
        headers = {"Authorization": f"Bearer {token}"}
        self.http = httpx2.Client(base_url=f"{site.url}/api/", headers=headers, timeout=600, trust_env=False)

    def get(self, path: str) -> httpx2.Response:
        return self.http.get(path).raise_for_status()

    def post(self, path: str, **sent: Any) -> Any:
        return self.http.post(path, **sent).raise_for_status().json()

    def rest(self, project: str) -> None:
        while self.get(f"{project}/recall").json()["busy"]:
            time.sleep(0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_reviews_argument(parser)
    parser.add_argument("--records", type=int, default=50_000)
    options = parser.parse_args()
    records, count = corpus(options.reviews, options.records), options.records
    question = records.criteria[:2000]

    with (
        tempfile.TemporaryDirectory() as scratch,
        Site("serve", "--data", Path(scratch, "data"), **NO_EMBEDDINGS) as site,
    ):
        script = Script(site)
        made = [script.post("projects", json={"title": title, "question": question}) for title in ("Large", "Small")]
        project, other = (f"projects/{each['id']}" for each in made)
        for path, rows in ((project, records), (other, corpus(options.reviews, 50))):
            script.post(f"{path}/imports", files={"file": ("a.csv", rows.write(Path(scratch, "a.csv")).read_bytes())})
            script.rest(path)

        def decide(path: str, record: int) -> float:
            choice = "include" if records.labels[(record - 1) % count] else "exclude"
            vote = {"key": str(uuid.uuid4()), "record": record, "choice": choice}
            return milliseconds(lambda: script.post(f"{path}/decisions", json=vote))

        waits = [decide(project, script.post(f"{project}/queue")["cards"][0]["id"]) for _ in range(DECISIONS)]
        script.rest(project)
        timings = {
            "decision": float(np.median(waits)),
            "queue": milliseconds(lambda: script.post(f"{project}/queue"), 5),
        }
        timings |= {f"GET {path}": milliseconds(lambda path=path: script.get(project + path), 5) for path in READS}

        began = time.perf_counter()
        archive = script.get(f"{project}/archive.zip").content
        written = time.perf_counter()
        arrival, waits = script.post("archives", files={"file": ("a.zip", archive)}), []
        while (arrival := script.get(f"archives/{arrival['id']}").json())["state"] == "waiting":
            waits.append(decide(other, count + 1))
            time.sleep(0.25)
        imported = time.perf_counter()
        copy = f"projects/{arrival['project_id']}"
        same = all(
            script.get(project + path).content == script.get(copy + path).content for path in ("/recall", "/export.csv")
        )

    for name, value in timings.items():
        print(f"{name:28}{value:7.0f} ms")
    print(
        f"{count:,} records: an archive of {len(archive) / 2**20:.0f} MB made in {written - began:.1f} s and "
        f"imported in {imported - written:.1f} s, {'the same' if same else 'DIFFERENT'}; "
        f"meanwhile another project's decisions took at most {max(waits, default=0):.0f} ms"
    )
    sys.exit(int(max(timings.values()) > GOAL_MS or not same))


if __name__ == "__main__":
    main()
