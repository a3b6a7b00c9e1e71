"""Embase's other CSV, which has a row for each field: its name, then its values."""

import csv
from collections.abc import Iterable, Iterator

from .content import lines_of
from .reference import Entry


def entries(text: Iterable[str]) -> Iterator[Entry]:
    entry = None
    for number, line in enumerate(lines_of(text), 1):
        # Line by line, so that a stray quote swallows no record.
        name, *values = next(csv.reader([line])) or [""]
        if name == "TITLE":
            if entry:
                yield entry
            entry = Entry(f"line {number}", {})
        if entry and (values := [value for value in map(str.strip, values) if value]):
            entry.fields.setdefault(name, []).extend(values)
    if entry:
        yield entry
