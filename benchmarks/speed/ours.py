"""The embedded site with its defaults, behind the same methods as the peer."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.visitor import Visitor
from benchmarks.watching import query, until
from tests.site import Site


class Ours:
    def __init__(self, visitor: Visitor, data: Path) -> None:
        self.visitor, self.database = visitor, data / "recallibrate.sqlite3"

    @property
    def row(self) -> int:
        return int(self.visitor.hand[0]) - 1  # A new site numbers records from 1.

    def begin(self, file: Path, labels: list[bool]) -> None:
        """It ranks from the criteria, and needs no label."""
        self.visitor.send(file)
        until(lambda: query(self.database, "SELECT 1 FROM screening_storedfit"))
        self.visitor.sit_down()

    def decide(self, include: bool) -> None:
        self.visitor.decide("include" if include else "exclude")
        assert self.visitor.hand

    def ranked(self) -> bool:
        done = "SELECT 1 FROM screening_job WHERE kind = 'refit' AND NOT wanted AND claim IS NULL AND error = ''"
        return bool(query(self.database, done))

    def rank_again(self) -> None:
        """No decision's refit is ever dropped."""

    def search(self, words: str) -> None:
        assert "/records/" in self.visitor.page("records/", q=words).partition("<tbody")[2]

    def export(self) -> str:
        return self.visitor.page("records/export.csv")


@contextmanager
def running(criteria: str) -> Iterator[Ours]:
    with TemporaryDirectory() as data, Site("serve", "--data", data) as site:
        visitor = Visitor(site.link)
        visitor.create_project(criteria)
        yield Ours(visitor, Path(data))
