"""Which of a table's notes speak of a cell."""

import re

from screening.documents.document import Block

MARK = re.compile("[ᵃᵇᶜᵈᵉᶠᵍʰ]|[*†‡§¶#]+")


class Notes:
    """A note whose mark is in no cell, as when it is in the caption, is on the whole table."""

    def __init__(self, block: Block) -> None:
        used = {mark for cell in block.cells for mark in MARK.findall(cell.text)}
        self._marked: dict[str, str] = {}
        general = []
        for mark, note in zip(["", *MARK.findall(block.footnote)], MARK.split(block.footnote), strict=True):
            # A general remark often follows the last marked note.
            own, _, rest = note.partition(". ") if mark in used else ("", "", note)
            self._marked[mark] = f"{self._marked.get(mark, '')} {own}"
            general.append(rest)
        self.general = " ".join(general)

    def on(self, *texts: str) -> str:
        """Those that the marks in these texts point to."""
        return " ".join(self._marked.get(mark, "") for mark in dict.fromkeys(MARK.findall(" ".join(texts))))
