"""A project of invented records, on a site of its own."""

import html
import random
import re
import string
from dataclasses import replace

from benchmarks.faults.findings import Findings
from benchmarks.faults.rigs import Rig
from benchmarks.visitor import Visitor
from recallibrate.demo import studies
from screening.references.reference import Reference
from screening.references.writing import write_ris
from tests.site import eventually

PATIENCE = 240  # Seconds, for anything that must happen in the end.
ACTIVE = "SELECT kind FROM screening_job WHERE wanted OR claim IS NOT NULL"
# The site is given no embedding model, and says so.
FAILED = "SELECT id, kind, error FROM screening_job WHERE error != '' AND kind != 'embed'"


class Review:
    def __init__(self, rig: Rig, records: int, seed: str) -> None:
        self.rig, self.chance, self.findings = rig, random.Random(seed), Findings()
        self.lead = Visitor(rig.link)
        self.lead.create_project(studies.QUESTION)
        self.first_search = self.invent(records)
        self.upload(self.first_search)
        self.rest()

    def invent(self, count: int) -> list[Reference]:
        """No two have like titles, so only a copy is a duplicate."""

        def title() -> str:
            return " ".join("".join(self.chance.choices(string.ascii_lowercase, k=7)) for _ in range(6))

        return [replace(study, title=title()) for study, _ in studies.invent(count, self.chance.getrandbits(32))]

    def upload(self, references: list[Reference]) -> None:
        ris = "".join(write_ris((reference, {}) for reference in references))
        self.lead.post(self.lead.project + "import/add/", files={"files": ("search.ris", ris.encode())})

    def count(self, source: str) -> int:
        return int(self.rig.query(f"SELECT count(*) FROM {source}")[0][0])

    def runs(self, kind: str) -> bool:
        return bool(self.count(f"screening_job WHERE kind = '{kind}' AND claim IS NOT NULL"))

    def records_shown(self) -> set[int]:
        """By the list of records, and by the project's tally, which is counted another way."""
        counts = {"records/": r'role="status">([\d,]+) record', "import/": r"([\d,]+) records in this project"}
        return {int(re.findall(count, self.lead.page(page))[0].replace(",", "")) for page, count in counts.items()}

    def rest(self) -> None:
        eventually(lambda: not self.rig.query(ACTIVE), PATIENCE)

    def finish_jobs(self) -> None:
        """Each must end by itself, or name its cause on the overview and end when it is tried again."""
        self.rest()
        overview = html.unescape(self.lead.page(""))
        for job, kind, error in self.rig.query(FAILED):
            self.findings.counts["jobs showed a cause"] += 1
            self.findings.require(error in overview and "unexpected" not in error, f"{kind} gave no cause: {error}")
            self.lead.post(f"{self.lead.project}jobs/{job}/retry/")
        self.rest()
        self.findings.forbid(len(self.rig.query(FAILED)), "jobs unfinished")
