"""A table as entries: each statistic with the headings above it and beside it."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from extraction.numbers.printed import INTERVAL, SIZE, Number, Printed, matched, plain, stated_sizes, statistics
from extraction.numbers.times import TIME
from extraction.numbers.words import terms
from screening.documents.document import Block

NOTHING = re.compile(r"\W*(?:n\.?/?[asrde]\.?|ref\w*|(?:p ?)?[<>=≤˂] ?0?[.,]\d+\w?)?\W*", re.I)
ONLY_INTERVAL = re.compile(rf"[ (\[]*{INTERVAL}\W*")
P_VALUE = re.compile(r"\W*p(?:\W*val\w*.*|\W+\w?\W*|\W*)|.*\bp[- ]?values?\b.*|sig(?:n|nificance)?\W*", re.I)
# Columns and rows that hold one part of a statistic.
PARTS = {
    name: re.compile(rf"\W*(?:{pattern})(?: \w)?\W*", re.I)
    for name, pattern in {
        "size": r"n[a-d]?|no|total n|sample size|observations|(?:patients|participants|subjects),? \(?(?:n|no)"
        r"|(?:n|no\.?|number)(?: of)? (?:patients|participants|subjects|analy[sz]ed)(?: \(%\))?",
        "spread": r"s\.?d|s\.?e\.?m?|std\.? (?:dev\w*|error)|standard (?:deviation|error)",
        "interval": r"\d\d ?% ?(?:ci|confidence interval)|ci|iqr|interquartile range|range|min\W+max",
        "percent": r"%|percent(?:age)?",
    }.items()
}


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
    enclosed: bool = False  # In brackets, as an SD is on the line under its mean.
    corner: str = ""  # The heading over the row labels, which may say what the numbers are.


def entries(block: Block, index: int) -> list[Entry]:
    table = _Table(block, index)
    rows: dict[int, list[int]] = {}
    for position, cell in enumerate(block.cells):
        for row in range(cell.row, cell.row + cell.rows):
            rows.setdefault(row, []).append(position)
    for row in sorted(rows):
        table.read(row, sorted(rows[row], key=lambda position: block.cells[position].column))
    return _joined(table.entries)


@dataclass
class _Table:
    block: Block
    index: int
    entries: list[Entry] = field(default_factory=list)
    header: list[dict[int, Label]] = field(default_factory=list)
    later_header: dict[int, Label] = field(default_factory=dict)
    sizes: dict[int, Label] = field(default_factory=dict)
    sections: list[Label] = field(default_factory=list)
    stubs: dict[int, Label] = field(default_factory=dict)
    after_section: bool = False

    def __post_init__(self) -> None:
        self.corner = " ".join(cell.text for cell in self.block.cells[:40] if cell.header and not cell.column)
        self.written = Counter(terms(cell.text) for cell in self.block.cells)

    def read(self, row: int, positions: list[int]) -> None:
        cells = self.block.cells
        filled = [each for each in positions if cells[each].text.strip()]
        inner = [each for each in filled if cells[each].column]
        heading = not self.entries and all(cells[each].header for each in filled)
        data = {} if heading else {each: printed for each in inner if (printed := self._printed(each))}
        data = {each: printed for each, printed in data.items() if not self._is_p(cells[each].column)}
        words = [each for each in inner if heading or not (self._printed(each) or NOTHING.fullmatch(cells[each].text))]
        if data:
            self._data(row, filled, data)
        elif words and (len(words) > 1 or not self.entries):
            self._headings(words)
        leading = not data and filled and not heading and (not cells[filled[0]].column or len(filled) == 1)
        if leading and self.header and (self.entries or not words or self._only_sizes(words)):
            self._section(filled[0])

    def _section(self, position: int) -> None:
        self.sections = [*(self.sections[-1:] if self.after_section else []), self._label(position)]
        self.stubs, self.after_section = {}, True

    def _headings(self, words: list[int]) -> None:
        cells = self.block.cells
        level = {
            column: self._label(each)
            for each in words
            for column in range(cells[each].column, cells[each].column + cells[each].columns)
        }
        if self._only_sizes(words):
            self.sizes |= level
        elif self.entries:
            self.later_header = level
        else:
            if self.header:
                _spread_right(self.header[-1], level)
            self.header.append(level)

    def _only_sizes(self, words: list[int]) -> bool:
        return not any(re.search(r"\w", SIZE.sub("", plain(self.block.cells[each].text))) for each in words)

    def _data(self, row: int, filled: list[int], data: dict[int, Printed]) -> None:
        self.after_section = False
        for position in filled:
            cell = self.block.cells[position]
            if position in data:
                beside = (*self.sections, *(label for column, label in self.stubs.items() if column < cell.column))
                if cell.row == row and not (beside and P_VALUE.fullmatch(beside[-1].text)):
                    self.entries.append(
                        Entry(
                            data[position],
                            row,
                            cell.column,
                            self._above(cell.column),
                            beside,
                            cell.text.startswith(("(", "[")),
                            self.corner,
                        )
                    )
            elif not cell.column or not (NOTHING.fullmatch(cell.text) or self._is_p(cell.column)):
                self.stubs = {column: label for column, label in self.stubs.items() if column < cell.column}
                self.stubs[cell.column] = self._label(position)

    def _above(self, column: int) -> tuple[Label, ...]:
        kept = self.header[:-1] if self.later_header and len(self.header) > 1 else self.header
        return tuple(
            dict.fromkeys(level[column] for level in (*kept, self.later_header, self.sizes) if column in level)
        )

    def _is_p(self, column: int) -> bool:
        return any(P_VALUE.fullmatch(plain(label.text)) for label in self._above(column))

    def _label(self, position: int) -> Label:
        text = self.block.cells[position].text
        sizes = stated_sizes(text, self.index, position)
        repeated = bool(terms(text)) and self.written[terms(text)] > 1
        return Label(text.strip(), tuple(sizes), repeated)

    def _printed(self, position: int) -> Printed | None:
        text = plain(self.block.cells[position].text)
        printed = next(statistics(text, self.index, position), None)
        if not printed or text[printed.start].isalpha() or re.search(r"\w", text[: printed.start]):
            return None
        if printed.shape == "bare" and (ends := ONLY_INTERVAL.fullmatch(text)):
            return replace(printed, high=matched(ends, "high", self.index, position))
        worded = TIME.match(text, printed.start) or re.search(r"[^\W\d]{4}", text[printed.end :])
        return None if worded and printed.shape == "bare" else printed


def _spread_right(upper: dict[int, Label], lower: dict[int, Label]) -> None:
    """A heading that spans columns is often written in the first of them only."""
    for column in sorted(lower):
        if column not in upper and column - 1 in upper and lower[column].repeated:
            upper[column] = upper[column - 1]


def _part(labels: tuple[Label, ...]) -> str:
    named = [label.text for label in labels if terms(label.text) or "%" in label.text]
    return next((name for name, pattern in PARTS.items() if named and pattern.fullmatch(plain(named[-1]))), "")


def _joined(found: list[Entry]) -> list[Entry]:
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
        elif entry.enclosed and (upper := whole.get((entry.row - 1, entry.column))) and upper.printed.shape == "bare":
            whole[upper.row, upper.column] = _with_part(
                upper, entry, "interval" if entry.printed.high else "bracketed", ""
            )
        elif down in ("spread", "interval") and (upper := _last(whole, column=entry.column)):
            whole[upper.row, upper.column] = _with_part(upper, entry, down, entry.beside[-1].text)
        else:
            percent = entry.printed.is_percent or across == "percent"
            whole[entry.row, entry.column] = _sized(
                replace(entry, printed=replace(entry.printed, is_percent=percent)), by_column.get(entry.column)
            )
    return [
        _sized(entry, _size_in_row(entry, in_row.get(entry.row, [])))
        for entry in whole.values()
        if not _is_range(entry)
    ]


def _holds_sizes(entry: Entry, part: str, before: Entry | None, following: Entry | None) -> bool:
    """Whether its column does: "n" before "%" is a count, and "Total" after "Events" a size."""
    if before and before.above and entry.above and entry.above[-1].text.casefold() == "total":
        return before.above[-1].text.casefold() in ("events", "cases") and _siblings(before, entry)
    return part == "size" and not (following and _part(following.above) == "percent")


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
