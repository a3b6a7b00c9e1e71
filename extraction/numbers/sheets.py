"""Questions, proposals and results as tables in files."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from extraction.meta.reading import numbers_under
from extraction.numbers.results import FIELDS, OutcomeType, Question, Result, Value, type_of
from screening.documents.document import NOTES, Document, Place
from screening.documents.reading import MAX_BYTES, read
from screening.references.errors import Unreadable
from screening.references.formulas import guarded
from screening.references.tables import Table, read_table

NUMBERS = ("events1", "mean1", "sd1", "n1", "events2", "mean2", "sd2", "n2")
COLUMNS = ("id", "study", "type", *NUMBERS, "status", "reason", "sources", "alternatives")
TYPES: dict[str, OutcomeType] = {"binary": "binary", "dichotomous": "binary", "continuous": "continuous"}
AROUND = 40


@dataclass(frozen=True)
class Asked:
    """`fault` says why the article could not be read, and its document is then empty."""

    id: str
    article: str
    question: Question
    document: Document
    fault: str


@dataclass(frozen=True)
class Numbers:
    type: OutcomeType
    numbers: dict[str, float]


def read_questions(path: Path, folder: Path) -> list[Asked]:
    if not folder.is_dir():
        raise Unreadable(f"{folder} is not a folder.")
    with _naming(path):
        table = read_table(path, ("article", "outcome"))
        articles = table.column("article")
        parts = [table.column(name) for name in ("intervention", "comparator", "outcome")]
        for place, *row in zip(table.places, articles, *parts, strict=True):
            if not all(row):
                raise Unreadable(f"On {place}: the article, intervention, comparator or outcome is blank.")
        questions = [Question(*row) for row in zip(*parts, table.optional("time_point"), _types(table), strict=True)]
        ids = _ids([id or str(row) for row, id in enumerate(table.optional("id"), 1)])
    documents = {name: _document(folder / name) for name in dict.fromkeys(articles)}
    return [
        Asked(id, name, question, *documents[name]) for id, name, question in zip(ids, articles, questions, strict=True)
    ]


def read_numbers(path: Path) -> dict[str, Numbers]:
    """By id. A row with neither a type nor a count or a mean says nothing, and is left out."""
    with _naming(path):
        table = read_table(path, NUMBERS)
        columns = numbers_under(table, filter(table.has, NUMBERS))
        if not columns:
            raise Unreadable(f"The table has none of the columns {', '.join(NUMBERS)}.")
        found, ids = {}, table.column("id")
        if "" in ids:  # Its position could be another question's id.
            raise Unreadable(f"On {table.places[ids.index('')]}: the id is blank. Give that of the question.")
        for row, (id, stated) in enumerate(zip(_ids(ids), _types(table), strict=True)):
            numbers = {name: column[row] for name, column in columns.items() if math.isfinite(column[row])}
            if kind := stated or type_of(numbers):
                found[id] = Numbers(kind, {name: numbers[name] for name in FIELDS[kind] if name in numbers})
    return found


def row_of(asked: Asked, result: Result) -> dict[str, str]:
    sources = (f"{name}: {_source(asked.document, value)}" for name, value in result.values.items())
    others = (
        f"{other.label}: {', '.join(f'{name} {value.number:.10g}' for name, value in other.values.items())}"
        for other in result.alternatives
    )
    row = {"id": asked.id, "study": Path(asked.article).stem, "type": result.type, "status": result.status}
    row |= {"reason": result.reason, "sources": " | ".join(sources), "alternatives": " | ".join(others)}
    numbers = {name: f"{value.number:.10g}" for name, value in result.values.items()}
    return {name: guarded(cell) for name, cell in row.items()} | numbers


def _source(document: Document, value: Value) -> str:
    where = ", ".join(dict.fromkeys(_quoted(document, place) for place in value.places)) or "not found"
    return f"{value.working}, from {where}" if value.working else where


def _quoted(document: Document, place: Place) -> str:
    block, text = document.blocks[place.block], document.text_at(place.block, place.cell)
    page = f", page {block.page}" if block.page else ""
    if place.cell is None or place.cell == NOTES:
        return f"“{text[max(place.start - AROUND, 0) : place.end + AROUND]}” ({block.section or 'text'}{page})"
    cell = block.cells[place.cell]
    table = block.text.partition(". ")[0][:AROUND] or "table"
    return f"“{text}” ({table}{page}, row {cell.row + 1}, column {cell.column + 1})"


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise Unreadable(f"{path}: {error}") from None


def _document(path: Path) -> tuple[Document, str]:
    try:
        with path.open("rb") as file:
            return read(file.read(MAX_BYTES + 1)), ""
    except OSError as error:
        return Document(()), f"{path.name}: {error.strerror}."
    except Unreadable as error:
        return Document(()), f"{path.name}: {error}"


def _ids(cells: list[str]) -> list[str]:
    """Without the ".0" that pandas adds to whole numbers."""
    ids = [re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in cells]
    if repeated := [id for id, count in Counter(ids).items() if count > 1]:
        raise Unreadable(f'More than one row has the id "{repeated[0]}".')
    return ids


def _types(table: Table) -> list[OutcomeType | Literal[""]]:
    written = [cell.casefold() for cell in table.optional("type")]
    for place, cell in zip(table.places, written, strict=True):
        if cell and cell not in TYPES:
            raise Unreadable(f"On {place}: the type must be binary, continuous or blank.")
    return [TYPES[cell] if cell else "" for cell in written]
