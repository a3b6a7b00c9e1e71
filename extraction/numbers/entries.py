"""A statistic in a table, put together where its parts have cells of their own."""

import re
from dataclasses import dataclass, replace

from extraction.numbers.printed import CONFIDENCE, Number, Printed, plain
from extraction.numbers.words import terms

# Columns and rows that hold one part of a statistic.
PARTS = {
    name: re.compile(rf"\W{{0,20}}(?:{pattern})(?: \w)?\W*", re.I)
    for name, pattern in {
        "size": r"n[a-d]?|no|total n|sample size|observations|(?:patients|participants|subjects),? \(?(?:n|no)"
        r"|(?:n|no\.?|number)(?: of)? (?:patients|participants|subjects|analy[sz]ed)(?: \(%\))?|analy[sz]ed",
        "spread": r"s\.?d|s\.?e\.?m?|std\.? (?:dev\w*|error)|standard (?:deviation|error)",
        "interval": rf"{CONFIDENCE} ?(?:ci|confidence interval)|ci|iqr|interquartile range|range|min\W+max",
        "percent": r"%|percent(?:age)?",
    }.items()
}
PEOPLE = re.compile(r"(?:(?:no\.?|number) of )?cases(?: \(n\))?|number", re.I)


@dataclass(frozen=True, slots=True)
class Label:
    text: str
    sizes: tuple[Number, ...] = ()
    repeated: bool = False  # Other headings say the same, as a time point does under each arm.


@dataclass(frozen=True, slots=True)
class Entry:
    """Labels run from the outermost to the nearest."""

    printed: Printed
    row: int
    column: int
    above: tuple[Label, ...]
    beside: tuple[Label, ...]
    follows: str = ""  # "bracketed" or "spread" if it opens with a bracket or ±, and so goes with another cell.
    corner: str = ""  # The heading over the row labels, which may say what the numbers are.


def _part(labels: tuple[Label, ...]) -> str:
    named = [label.text for label in labels if terms(label.text) or "%" in label.text]
    return next((name for name, pattern in PARTS.items() if named and pattern.fullmatch(plain(named[-1]))), "")


def joined(found: list[Entry]) -> list[Entry]:
    """Puts together a statistic whose parts have columns or rows of their own."""
    whole: dict[tuple[int, int], Entry] = {}
    by_column: dict[int, Entry] = {}
    in_row: dict[int, list[Entry]] = {}
    for before, entry, following in zip([None, *found], found, [*found[1:], None], strict=False):
        across, down = _part(entry.above), _part(entry.beside)
        if entry.printed.shape == "bare" and _holds_sizes(entry, across, before, following):
            in_row.setdefault(entry.row, []).append(entry)
        elif down == "size" and entry.printed.shape == "bare" and entry.beside[-1].text.casefold() != "no":
            by_column[entry.column] = entry
        elif across not in ("", "size") and (left := _last(whole, row=entry.row)) and _siblings(left, entry):
            whole[left.row, left.column] = _with_part(left, entry, across, entry.above[-1].text)
        elif entry.follows and (head := _continued(whole, entry)):
            name = "interval" if entry.printed.high else "percent" if entry.printed.is_percent else entry.follows
            whole[head.row, head.column] = _with_part(head, entry, name, "")
        elif down in ("spread", "interval") and (upper := _last(whole, column=entry.column)):
            whole[upper.row, upper.column] = _with_part(upper, entry, down, entry.beside[-1].text)
        else:
            percent = entry.printed.is_percent or across == "percent"
            whole[entry.row, entry.column] = _sized(
                replace(entry, printed=replace(entry.printed, is_percent=percent)), by_column.get(entry.column)
            )
    # Sizes in a table's last row are those of every row above.
    at_foot = {column: entry for column, entry in by_column.items() if entry.row == found[-1].row}
    return [
        _sized(_sized(entry, _size_in_row(entry, in_row.get(entry.row, []))), at_foot.get(entry.column))
        for entry in whole.values()
        if not _is_range(entry)
    ]


def _holds_sizes(entry: Entry, part: str, before: Entry | None, following: Entry | None) -> bool:
    """Whether its column does: "n" before "%" is a count, and "Total" after "Events" a size."""
    if before and before.above and entry.above and entry.above[-1].text.casefold() == "total":
        return before.above[-1].text.casefold() in ("events", "cases") and _siblings(before, entry)
    if before and before.above and before.above[-1].text.casefold() == "yes":
        return False
    # With the arms as rows, this column counts each one's participants.
    if len(entry.above) == 1 and entry.column == 1 and PEOPLE.fullmatch(entry.above[0].text):
        return bool(following and following.row == entry.row and following.printed.shape == "spread")
    return part == "size" and not (following and _part(following.above) == "percent")


def _continued(whole: dict[tuple[int, int], Entry], entry: Entry) -> Entry | None:
    """The lone number on its left under the same headings, or else the one above it."""
    left = _last(whole, row=entry.row)
    head = left if left and left.above == entry.above else whole.get((entry.row - 1, entry.column))
    return head if head and head.printed.shape == "bare" else None


def _last(whole: dict[tuple[int, int], Entry], row: int = -1, column: int = -1) -> Entry | None:
    return next((entry for entry in reversed(whole.values()) if entry.row == row or entry.column == column), None)


def _siblings(first: Entry, second: Entry) -> bool:
    return second.above[:-1] in (first.above[:-1], ())


def _size_in_row(entry: Entry, sizes: list[Entry]) -> Entry | None:
    over = [size for size in sizes if set(size.above[:-1]) <= set(entry.above)]
    before = [size for size in over if size.column < entry.column]
    return before[-1] if before else over[0] if len(over) == 1 else None


def _sized(entry: Entry, size: Entry | None) -> Entry:
    if not size or entry.printed.size or not size.printed.first.is_count:
        return entry
    return replace(entry, printed=replace(entry.printed, size=size.printed.first))


def _with_part(entry: Entry, part: Entry, name: str, heading: str) -> Entry:
    if name == "spread" and entry.printed.spread and not re.search(r"s\.?d|dev", heading, re.I):
        return entry
    printed = replace(
        entry.printed, text=f"{entry.printed.first if name == 'spread' else entry.printed.text} {heading}"
    )
    first = part.printed.first
    if name != "interval":
        return replace(entry, printed=replace(printed, **{name: first}))  # type: ignore[arg-type]
    return replace(entry, printed=replace(printed, low=first, high=part.printed.high))


def _is_range(entry: Entry) -> bool:
    return bool(entry.printed.high and not entry.printed.low)
