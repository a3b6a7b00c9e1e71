"""Formats with a tag before each field, other than RIS: MEDLINE, Web of Science, EndNote, RefWorks and Cochrane."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .content import CUT_SHORT, lines_of
from .reference import Entry, Fields


@dataclass(frozen=True)
class Dialect:
    line: re.Pattern[str]
    # Tags that a record has once at most. Seeing one again shows that the next record has begun.
    once: tuple[str, ...]
    # The tag that a complete record has at or near its end, if any.
    closing: str = ""
    # Whether lines are broken to fit a width, and the tags whose further lines are further values all the same.
    wrapped: bool = False
    lists: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()

    def entries(self, text: Iterable[str]) -> Iterator[Entry]:
        last, closed = None, False
        for entry in self._records(text):
            if last:
                closed = closed or self.closing in last.fields
                yield self._finished(last, must_close=self.closing == "ER")
            last = entry
        if last:
            yield self._finished(last, must_close=closed or self.closing == "ER")

    def _finished(self, entry: Entry, must_close: bool) -> Entry:
        if must_close and self.closing not in entry.fields:
            entry.flaw = CUT_SHORT
        entry.fields.pop("ER", None)
        return entry

    def _records(self, text: Iterable[str]) -> Iterator[Entry]:
        """An empty line usually ends a record, but a block that repeats nothing is the rest of the one before."""
        record = None
        for block in self._blocks(text):
            if record is None:
                record = block
            elif "ER" in record.fields or any(tag in record.fields and tag in block.fields for tag in self.once):
                yield record
                record = block
            else:
                for tag, values in block.fields.items():
                    record.fields.setdefault(tag, []).extend(values)
        if record:
            yield record

    def _blocks(self, text: Iterable[str]) -> Iterator[Entry]:
        fields: Fields = {}
        more: list[str] = []
        tag, start, gap = "", 0, False
        for number, line in enumerate(lines_of(text), 1):
            if not (match := self.line.match(line)):
                line = line.rstrip()
                # Where lines wrap, they are indented; anything else after a gap is text between records.
                if fields and tag != "ER" and not (self.wrapped and gap and line[:1] not in " \t"):
                    more.append(line.lstrip())
                    gap = not line
                continue
            if match[1] in self.ignored:
                continue
            if more:
                self._extend(fields[tag], tag, more)
            ended, tag = tag == "ER", sys.intern(match[1])
            if fields and (gap or ended or (tag in fields and tag in self.once)):
                yield Entry(f"line {start}", fields)
                fields = {}
            if not fields:
                start = number
            fields.setdefault(tag, []).append(line[match.end() :].strip())
            gap = False
        if fields:
            self._extend(fields[tag], tag, more)
            yield Entry(f"line {start}", fields)

    def _extend(self, values: list[str], tag: str, more: list[str]) -> None:
        if tag in self.lists:
            values += filter(None, more)
        else:
            values[-1] = (" " if self.wrapped else "\n").join([values[-1], *filter(None, more)]).strip()
        more.clear()


MEDLINE = Dialect(re.compile(r"([A-Z][A-Z0-9]{1,3}) {0,2}-(?: |$)"), ("PMID", "UI", "TI"), closing="SO", wrapped=True)
WEB_OF_SCIENCE = Dialect(
    re.compile(r"([A-Z][A-Z0-9])(?: |$)"),
    once=("PT", "UT"),
    closing="ER",
    wrapped=True,
    lists=("AU", "AF", "BA", "BF", "BE", "CA", "GP", "ED", "C1", "CR"),
    ignored=("FN", "VR", "EF"),
)
ENDNOTE = Dialect(re.compile(r"(%[^\sa-z])(?: |$)"), once=("%0", "%T"))
REFWORKS = Dialect(re.compile(r"([A-Z][A-Z0-9]|PMID|PMCID)(?: |$)"), once=("RT", "T1"))
COCHRANE = Dialect(re.compile(r"([A-Z]{2}|DOI): "), once=("ID", "TI"), wrapped=True)
