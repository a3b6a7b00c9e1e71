"""Reading a file of references, whatever its name says it is."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from . import workbooks
from .columns import choose
from .content import EXPORT, MAX_BYTES, MAX_RECORDS, TOO_MANY, check, occurrences, pieces
from .errors import Unreadable
from .formats import recognise
from .interpreting import interpret
from .names import Names, names_for
from .reference import Entry, Problem, Reference
from .tables import Table, text_table, workbook_table

__all__ = ["MAX_BYTES", "MAX_RECORDS", "Reading", "Stream", "read", "stream"]

_FIRST_ROWS = 5_000  # A table's columns are told from these.


@dataclass
class Reading:
    format: str
    references: list[Reference] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


@dataclass
class Stream:
    """A file that is read as it is iterated over, once. `problems` is complete when that has ended."""

    format: str
    # About how many records there are, for a progress bar; 0 if that cannot be told.
    expected: int
    source: str
    # None where each record's own fields say it.
    names: Names | None
    entries: Iterable[Entry | Problem]
    problems: list[Problem] = field(default_factory=list)

    def __iter__(self) -> Iterator[Reference]:
        return (reference for reference, kept in self.everything() if kept)

    def everything(self) -> Iterator[tuple[Reference, bool]]:
        """Also the entries that are left out because nothing identifies them, with whether each is kept."""
        earlier, self.problems, any_kept = self.problems, [], False
        for count, entry in enumerate(self.entries, 1):
            if count > MAX_RECORDS:
                raise Unreadable(TOO_MANY)
            if isinstance(entry, Problem):
                self.problems.append(entry)
                continue
            names = self.names or names_for(self.source, tuple(entry.fields))
            reference = interpret(self.source, entry.fields, names)
            has_text = bool(reference.title or reference.abstract)
            missing = "" if reference.title else f"There is no title{'' if has_text else ' or abstract'}."
            # With no text, a record is still a search hit if someone can look it up.
            kept = has_text or bool(reference.doi or reference.pmid or (reference.authors and reference.year))
            if cause := f"{missing} {entry.flaw}".strip():
                self.problems.append(Problem(entry.place, cause, kept))
            any_kept = any_kept or kept
            yield reference, kept
        listed = {problem.place for problem in self.problems}
        self.problems += [problem for problem in earlier if problem.place not in listed]
        self.problems.sort(key=lambda problem: (len(problem.place), problem.place))
        if not any_kept:
            first = "".join(f" On {problem.place}: {problem.cause}" for problem in self.problems[:1])
            raise Unreadable(f"The file ({self.format}) holds no record that can be read.{first} {EXPORT}")


def read(path: Path, columns: Mapping[str, str] | None = None) -> Reading:
    """The good records and a Problem for each bad one. Raises Unreadable when there is no good one.

    A table whose title or abstract column cannot be told raises Ambiguous. `columns` is the answer: the column for
    "title", "abstract" or any other part, or "" for none.
    """
    opened = stream(path, columns)
    return Reading(opened.format, list(opened), opened.problems)


def stream(path: Path, columns: Mapping[str, str] | None = None) -> Stream:
    """As `read`, without holding the records. Iterating can raise Unreadable too, though never Ambiguous."""
    columns = columns or {}
    if check(path).startswith(workbooks.SIGNATURE):
        table = workbook_table(path, columns.values())
        table.read()
        return _from_table(table, columns, len(table.rows))
    text = pieces(path)
    top = next(text)
    if not (format := recognise(top)):
        table = text_table(chain([top], text), columns.values())
        table.read(_FIRST_ROWS)
        return _from_table(table, columns, _rows_expected(path, table, columns))
    expected = occurrences(path, format.counted)
    if expected > MAX_RECORDS:
        raise Unreadable(TOO_MANY)
    return Stream(format.name, expected, format.source, None, format.entries(chain([top], text)))


def _rows_expected(path: Path, table: Table, columns: Mapping[str, str]) -> int:
    if len(table.rows) < _FIRST_ROWS:
        return len(table.rows)
    lines = occurrences(path, b"\n") or occurrences(path, b"\r")
    if lines > MAX_RECORDS:
        # Counted exactly, so that a table past the limit is refused before any of it is stored.
        return sum(1 for _ in text_table(pieces(path), columns.values()).unread)
    return lines * _FIRST_ROWS // int(table.places[-1].split()[-1])


def _from_table(table: Table, columns: Mapping[str, str], expected: int) -> Stream:
    table, names = choose(table, columns)
    rows = chain(zip(table.places, table.rows, strict=True), table.unread)
    entries = (Entry(place, table.fields(row)) for place, row in rows)
    return Stream(table.format, expected, "table", names, entries, table.problems)
