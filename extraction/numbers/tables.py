"""A table as entries: each statistic with the headings above it and beside it."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from extraction.numbers.entries import Entry, Label, joined
from extraction.numbers.printed import INTERVAL, SIZE, Printed, matched, plain, stated_sizes, statistics
from extraction.numbers.times import TIME
from extraction.numbers.words import terms
from screening.documents.document import Block

NOTHING = re.compile(r"\W{0,20}(?:n\.?/?[asrde]\.?|ref\w*|(?:p ?)?[<>=≤˂] ?0?[.,]\d+\w?)?\W*", re.I)
ONLY_INTERVAL = re.compile(rf"[ (\[]*{INTERVAL}\W*")
TIME_COLUMN = re.compile(r"(?:(?:time|visit|follow.up)\W+)?(hour|day|week|month|year)s?\W*", re.I)
BARE_SIZE = re.compile(r"[^\W\d] ?\((\d{2,6})\)$")
LAST_COUNT = re.compile(r" ?[,;\[] ?(\d{1,6})\]?")
P_VALUE = re.compile(r"\W*p(?:\W*val\w*.*|\W++\w\W*|\W*)|.*\bp[- ]?values?\b.*|sig(?:n|nificance)?\W*", re.I | re.S)


def entries(block: Block, index: int) -> list[Entry]:
    table = _Table(block, index)
    rows: dict[int, list[int]] = {}
    for position, cell in enumerate(block.cells):
        for row in range(cell.row, cell.row + cell.rows):
            rows.setdefault(row, []).append(position)
    for row in sorted(rows):
        table.read(row, sorted(rows[row], key=lambda position: block.cells[position].column))
    return joined(table.entries)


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
        results = [each for each in inner if not (heading or self._is_p(cells[each].column) or self._time_unit(each))]
        data = {each: printed for each in results if (printed := self._printed(each))}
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
                    above, follows = self._above(cell.column), self._follows(position)
                    self.entries.append(Entry(data[position], row, cell.column, above, beside, follows, self.corner))
            elif not cell.column or not (NOTHING.fullmatch(cell.text) or self._is_p(cell.column)):
                self.stubs = {column: label for column, label in self.stubs.items() if column < cell.column}
                self.stubs[cell.column] = self._label(position)

    def _follows(self, position: int) -> str:
        text, before = (self.block.cells[each].text.strip() for each in (position, position - 1))
        return "spread" if before == "±" or text.startswith("±") else "bracketed" * text.startswith(("(", "["))

    def _above(self, column: int) -> tuple[Label, ...]:
        kept = self.header[:-1] if self.later_header and len(self.header) > 1 else self.header
        return tuple(
            dict.fromkeys(level[column] for level in (*kept, self.later_header, self.sizes) if column in level)
        )

    def _is_p(self, column: int) -> bool:
        return any(P_VALUE.fullmatch(plain(label.text)) for label in self._above(column))

    def _time_unit(self, position: int) -> str:
        """That of a bare number in a column such as "Week", which labels its row."""
        cell = self.block.cells[position]
        above = self._above(cell.column) if cell.column else ()
        headings = [label.text for label in above] or [self.corner]
        found = cell.text.isdigit() and len(headings) == 1 and TIME_COLUMN.fullmatch(headings[0])
        return found[1] if found else ""

    def _label(self, position: int) -> Label:
        cell = self.block.cells[position]
        text = f"{self._time_unit(position)} {cell.text}".strip()
        sizes = stated_sizes(cell.text, self.index, position)
        if not sizes and cell.header and cell.column and (bare := BARE_SIZE.search(cell.text)):
            sizes = [matched(bare, 1, self.index, position)]
        repeated = bool(terms(text)) and self.written[terms(text)] > 1
        return Label(text, tuple(sizes), repeated)

    def _printed(self, position: int) -> Printed | None:
        text = plain(self.block.cells[position].text)
        printed = next(statistics(text, self.index, position), None)
        if not printed or text[printed.start].isalpha() or re.search(r"\w", SIZE.sub("", text[: printed.start])):
            return None
        if sizes := stated_sizes(text[: printed.start], self.index, position):
            printed = replace(printed, size=sizes[0])
        elif printed.shape == "spread" and (last := LAST_COUNT.fullmatch(text, printed.end)):
            printed = replace(printed, trailing=matched(last, 1, self.index, position))
        if printed.shape == "bare" and (ends := ONLY_INTERVAL.fullmatch(text)):
            return replace(printed, high=matched(ends, "high", self.index, position))
        worded = TIME.match(text, printed.start) or re.search(r"[^\W\d]{4}", text[printed.end :])
        return None if worded and printed.shape == "bare" else printed


def _spread_right(upper: dict[int, Label], lower: dict[int, Label]) -> None:
    """A heading that spans columns is often written in the first of them only."""
    for column in sorted(lower):
        if column not in upper and column - 1 in upper and lower[column].repeated:
            upper[column] = upper[column - 1]
