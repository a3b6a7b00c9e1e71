"""Plain text. A table's cells are parted by tabs, as when pasted from a browser or Word, or by Markdown's bars."""

import re
from collections.abc import Iterator
from itertools import groupby

from screening.documents.document import Block, Cell, Document
from screening.documents.limits import MAX_COLUMNS, refuse_over
from screening.documents.outline import outlined
from screening.documents.typography import CAPTION, MAIN_HEADING, tidy
from screening.references.cleaning import doi_in

RULE = re.compile(r"[ |:-]*")
LONGEST_TITLE = 300
FRONT_MATTER = 2_000


def read_pasted(text: str) -> Document:
    blocks: list[Block] = []
    for tabular, lines in groupby(text.splitlines(), key=_is_row):
        run = list(lines)
        blocks += [_table(run)] if tabular and len(run) > 1 else _prose(run)
    first = blocks[0].text if blocks else ""
    title = first if len(first) <= LONGEST_TITLE and not MAIN_HEADING.fullmatch(first) else ""
    return Document(outlined(blocks), title, doi_in(text[:FRONT_MATTER]))


def _is_row(line: str) -> bool:
    return "\t" in line.strip() or line.count("\t") > 1 or line.count("|") > 1


def _table(lines: list[str]) -> Block:
    cells = []
    for row, line in enumerate(line for line in lines if not RULE.fullmatch(line)):
        texts = line.split("\t") if "\t" in line else line.strip().removeprefix("|").removesuffix("|").split("|")
        refuse_over(MAX_COLUMNS, len(texts), "columns in a table")
        cells += [Cell(tidy(text), row, column, header=not row) for column, text in enumerate(texts)]
    return Block("table", "", cells=tuple(cells))


def _prose(lines: list[str]) -> Iterator[Block]:
    """Text copied from a PDF has a break after every line, so a paragraph runs on to the end of a sentence."""
    paragraph: list[str] = []
    for line in [*map(tidy, lines), ""]:
        heading = line.startswith("#") or MAIN_HEADING.fullmatch(line)
        caption = CAPTION.match(line)
        if paragraph and (not line or heading or caption or (paragraph[-1].endswith(".") and line[0].isupper())):
            yield Block("paragraph", " ".join(paragraph))
            paragraph = []
        if heading:
            yield Block("heading", line.strip("# "))
        elif line:
            paragraph.append(line)
