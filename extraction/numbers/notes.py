"""Which of a table's notes speak of a cell, and the group sizes that they give."""

import re

from extraction.numbers.arms import Arms
from extraction.numbers.in_prose import sentences
from extraction.numbers.printed import Number, stated_sizes
from screening.documents.document import NOTES, Block

MARK = re.compile("[ᵃᵇᶜᵈᵉᶠᵍʰ]|[*†‡§¶#]+")

Span = tuple[int, int]


class Notes:
    """A note whose mark is in no cell, as when it is in the caption, is on the whole table."""

    def __init__(self, block: Block, index: int, arms: Arms) -> None:
        self._text = text = block.footnote
        self._sizes, self._mentions = stated_sizes(text, index, NOTES), arms.mentions(text)
        used = {mark for cell in block.cells for mark in MARK.findall(cell.text)}
        marks = list(MARK.finditer(text))
        self._marked: dict[str, list[Span]] = {}
        self._general = [(0, marks[0].start() if marks else len(text))]
        for mark, end in zip(marks, [*(each.start() for each in marks[1:]), len(text)], strict=False):
            rest = mark.end()
            if mark[0] in used:
                # A general remark often follows the last marked note.
                rest += len(text[rest:end].partition(". ")[0])
                self._marked.setdefault(mark[0], []).append((mark.end(), rest))
            self._general.append((rest, end))
        self.general = " ".join(text[start:end] for start, end in self._general)

    def on(self, *texts: str) -> str:
        """Those that the marks in these texts point to."""
        return " ".join(self._text[start:end] for start, end in self._spans(*texts))

    def size_on(self, text: str, side: int, *, one_arm: bool) -> Number | None:
        """From a note that the text marks. One that names no arm counts only if the text is of `one_arm`."""
        return next(filter(None, (self._size(span, side, one_arm) for span in self._spans(text))), None)

    def general_size(self, side: int) -> Number | None:
        spans = [(at + start, at + end) for at, to in self._general for start, end in sentences(self._text[at:to])]
        found = [size for span in spans if (size := self._size(span, side, False))]
        return found[0] if len(found) == 1 else None

    def _spans(self, *texts: str) -> list[Span]:
        return [span for mark in dict.fromkeys(MARK.findall(" ".join(texts))) for span in self._marked.get(mark, [])]

    def _size(self, span: Span, side: int, one_arm: bool) -> Number | None:
        sizes = [each for each in self._sizes if each.place and each.place.start in range(*span)]
        sides = list(dict.fromkeys(each.side for each in self._mentions if each.start in range(*span)))
        if len(sizes) == len(sides) and side in sides:
            return sizes[sides.index(side)]
        return sizes[0] if one_arm and len(sizes) == 1 and not sides else None
