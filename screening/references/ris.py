"""RIS, as databases really write it."""

import re
import sys
from collections.abc import Iterable, Iterator

from .content import CUT_SHORT, lines_of
from .names import TAGS
from .reference import Entry, Fields

TAG_LINE = re.compile(r"([A-Za-z][A-Za-z0-9]|DOI|PMID)([ \t\xa0]{0,3})[-–](.*)")

_RUN_TOGETHER = "The record has two titles and two years, so two records may have run together. Only the first is used."
_MAIN_TAGS = {"TY"}.union(*(TAGS["ris"][part][:2] for part in ("title", "abstract", "authors", "year", "doi", "pmid")))


def entries(text: Iterable[str]) -> Iterator[Entry]:
    fields: Fields = {}
    values: list[str] = []
    more: list[str] = []
    start, regular, has_ends = 0, True, False
    unended: list[Entry] = []
    for number, line in enumerate(lines_of(text), 1):
        if regular and line[2:6] == "  - " and line[:2].isupper() and line[:2].isalnum():
            tag, value = line[:2], line[6:].strip()
        elif found := _irregular(line, fields, regular):
            tag, value = found
        else:
            if fields:
                more.append(line.strip())
            continue
        if more:
            _extend(values, more)
        if tag == "ER" or (tag == "TY" and "TY" in fields):
            if tag == "TY":
                unended.append(Entry(f"line {start}", fields))
            elif fields:
                yield from _flagged(unended)
                doubled = (
                    len(fields.get("PY") or fields.get("Y1", ())) > 1 < len(fields.get("TI") or fields.get("T1", ()))
                )
                yield Entry(f"line {start}", fields, _RUN_TOGETHER * doubled)
                has_ends = True
            fields = {}
            if tag == "ER":
                # Files joined end to end, where the first lacks its last line break.
                if not value.startswith("TY  - "):
                    continue
                tag, line, value = "TY", value, value[6:]
        if not fields:
            start, regular = number, line.startswith(f"{tag}  - ")
        values = fields.setdefault(sys.intern(tag), [])
        values.append(value)
    if fields:
        _extend(values, more)
        unended.append(Entry(f"line {start}", fields))
    # A file that never ends a record is a dialect, and only its last record is in doubt.
    if not has_ends:
        yield from unended[:-1]
        del unended[:-1]
    yield from _flagged(unended)


def _irregular(line: str, fields: Fields, regular: bool) -> tuple[str, str] | None:
    """A tag that is spaced or cased oddly. Among regular tags, "CI - 1.2 to 3.4" is an abstract's next line."""
    match = TAG_LINE.match(line if regular and fields else line.lstrip())
    if not match:
        return None
    tag, gap, value = match[1].upper(), match[2], match[3]
    if tag == "ER":
        sure = not value.strip() or len(gap) == 2
    elif not fields:
        sure = tag == "TY" or (bool(gap) and match[1] == tag)
    elif regular:
        sure = match[1] == tag and (len(gap) > 1 or (bool(gap) and tag in _MAIN_TAGS))
    else:
        sure = bool(gap) or value.startswith(" ")
    return (tag, value.strip()) if sure else None


def _extend(values: list[str], more: list[str]) -> None:
    values[-1] = "\n".join([values[-1], *more]).strip()
    more.clear()


def _flagged(unended: list[Entry]) -> Iterator[Entry]:
    for entry in unended:
        yield Entry(entry.place, entry.fields, CUT_SHORT)
    unended.clear()
