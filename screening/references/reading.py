"""Reading a file of references, whatever its name says it is."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from . import workbooks
from .content import EXPORT, MAX_BYTES, MAX_RECORDS, TOO_MANY, decode, load
from .errors import Unreadable
from .formats import recognise
from .interpreting import interpret
from .names import TAGS, Names, column_names
from .reference import Entry, Problem, Reference
from .tables import Table, text_table, workbook_table

__all__ = ["MAX_BYTES", "MAX_RECORDS", "Reading", "read"]


@dataclass
class Reading:
    format: str
    references: list[Reference] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def read(path: Path) -> Reading:
    """The good records and a Problem for each bad one. Raises Unreadable when there is no good one."""
    reading = _read(path)
    if not reading.references:
        first = "".join(f" On {problem.place}: {problem.cause}" for problem in reading.problems[:1])
        raise Unreadable(f"The file ({reading.format}) holds no record that can be read.{first} {EXPORT}")
    return reading


def _read(path: Path) -> Reading:
    data = load(path)
    if data.startswith(workbooks.SIGNATURE):
        return _from_table(workbook_table(data))
    text = decode(data)
    del data
    if format := recognise(text):
        return _collect(format.name, format.source, TAGS[format.source], format.entries(text))
    return _from_table(text_table(text))


def _from_table(table: Table) -> Reading:
    table.require_titles()
    entries = (Entry(place, table.fields(row)) for place, row in zip(table.places, table.rows, strict=True))
    reading = _collect(table.format, "table", column_names(tuple(table.header)), entries)
    listed = {problem.place for problem in reading.problems}
    reading.problems += [problem for problem in table.problems if problem.place not in listed]
    reading.problems.sort(key=lambda problem: (len(problem.place), problem.place))
    return reading


def _collect(format: str, source: str, names: Names, entries: Iterable[Entry | Problem]) -> Reading:
    reading = Reading(format)
    for count, entry in enumerate(entries, 1):
        if count > MAX_RECORDS:
            raise Unreadable(TOO_MANY)
        if isinstance(entry, Problem):
            reading.problems.append(entry)
            continue
        reference = interpret(source, entry.fields, names)
        has_text = bool(reference.title or reference.abstract)
        missing = "" if reference.title else "There is no title." if has_text else "There is no title or abstract."
        # With no text, a record is still a search hit if someone can look it up.
        kept = has_text or bool(reference.doi or reference.pmid or (reference.authors and reference.year))
        if kept:
            reading.references.append(reference)
        if cause := f"{missing} {entry.flaw}".strip():
            reading.problems.append(Problem(entry.place, cause, kept))
    return reading
