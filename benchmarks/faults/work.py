"""The background work that a fault interrupts. Each kind says how far it is, and checks its result afterwards."""

import zlib

from benchmarks.faults.review import Review
from calibration import storage
from calibration.review import Label
from tests.llm import scripted

NEW, COPIES = 5_000, 500
CONCURRENCY, SLOW_SECONDS = 8, 1.0


class Importing:
    """A search that repeats some of its own records, and some that people are deciding on."""

    def __init__(self, review: Review) -> None:
        self.review, self.files, self.shown = review, 0, set[int]()
        self.mark = (NEW + COPIES) * review.chance.choice([0.05, 0.3, 0.6, 1])  # At 1, duplicates are being merged.
        self._upload()

    def _upload(self) -> None:
        new = self.review.invent(NEW)
        self.review.upload(new + self.review.chance.sample(self.review.first_search + new, COPIES))
        self.files += 1

    def keep_going(self) -> None:
        if not self.review.count("screening_upload WHERE state = 'waiting'"):
            self._upload()

    def under_way(self) -> str:
        stored = self.review.count("screening_record JOIN screening_upload u ON u.id = upload_id WHERE state='waiting'")
        return f"import at {stored} of {NEW + COPIES}" * (stored >= self.mark and self.review.runs("import"))

    def look(self) -> None:
        self.shown |= self.review.records_shown()

    def check(self) -> None:
        review, first = self.review, len(self.review.first_search)
        wholes = [first + NEW * files for files in range(self.files + 1)]
        review.findings.forbid(len(self.shown - set(wholes)), "imports half visible")
        shown, stored = review.records_shown(), review.count("screening_record")
        review.findings.require(
            (shown, stored) == ({wholes[-1]}, wholes[-1] + COPIES * self.files),
            f"{shown} records shown and {stored} stored, after {first} and {self.files} × ({NEW} + {COPIES} copies)",
        )


class Scoring:
    """The server is slow until the fault has struck. Each title has a score of its own, so none can be misfiled."""

    def __init__(self, review: Review, server: scripted.ScriptedServer) -> None:
        self.review, self.server = review, server
        review.lead.post("/endpoints/new/", name="Scripted", base_url=server.base_url, concurrency=CONCURRENCY)
        server.script = lambda record: scripted.answer(self._score(scripted.title_of(record)))
        server.delay, server.requests = SLOW_SECONDS, []
        review.lead.start_run()

    @staticmethod
    def _score(title: str) -> float:
        return (1 + zlib.crc32(title.encode()) % 98) / 100

    def under_way(self) -> str:
        answered, total = self.review.count("screening_answer"), len(self.review.first_search)
        waiting = len(self.server.requests) - answered
        return f"scoring at {answered} of {total}" * (answered > 0 < waiting and self.review.runs("llm"))

    def check(self) -> None:
        review, titles = self.review, sorted(each.title for each in self.review.first_search)
        answers = review.rig.query(
            "SELECT title, probability FROM screening_answer JOIN screening_record r ON r.id = record_id"
        )
        right = sorted(title for title, score in answers if score and abs(score - self._score(title)) < 1e-6)
        review.findings.require(right == titles, f"{len(right)} right scores for {len(titles)} records")
        review.findings.require(review.count("screening_run WHERE state = 'done'"), "the run is not done")
        review.findings.counts["LLM calls repeated"] += len(self.server.requests) - len(titles)


class Refitting:
    """Any other work sets refits off."""

    def __init__(self, review: Review) -> None:
        self.review = review

    def under_way(self) -> str:
        return "a refit running" * self.review.runs("refit")

    def check(self) -> None:
        [(data,)] = self.review.rig.query("SELECT data FROM screening_storedfit")
        known = storage.from_bytes(bytes(data)).review
        labels = {"unread": Label.UNREAD, "include": Label.INCLUDE, "exclude": Label.EXCLUDE}
        statuses = self.review.rig.query("SELECT id, status FROM screening_record WHERE status != 'duplicate'")
        self.review.findings.require(
            dict(zip(known.ids.tolist(), known.label.tolist(), strict=True))
            == {record: labels.get(status) for record, status in statuses},
            "the last fit does not know every record and decision",
        )
