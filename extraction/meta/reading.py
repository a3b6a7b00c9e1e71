"""Studies from a table with a row for each comparison."""

import re
from collections.abc import Iterable
from typing import Any

from screening.references.choices import plain_label
from screening.references.errors import Unreadable
from screening.references.tables import Table, listed

from .study import COLUMNS, Study

# Our name for each column, then those of R's metafor and meta.
NAMES = {
    "study": ("study", "slab", "studlab", "trial"),
    "events1": ("events1", "ai", "event.e"),
    "mean1": ("mean1", "m1i", "mean.e"),
    "sd1": ("sd1", "sd1i", "sd.e"),
    "n1": ("n1", "n1i", "n.e"),
    "events2": ("events2", "ci", "event.c"),
    "mean2": ("mean2", "m2i", "mean.c"),
    "sd2": ("sd2", "sd2i", "sd.c"),
    "n2": ("n2", "n2i", "n.c"),
}
WANTED = [name for names in NAMES.values() for name in names]

_PLAINLY = "Write thousands with no mark, and decimals with more or fewer than three places."
_UNREPORTED = {"nr", "not reported", "unknown", "?", "-", "."}
_MINUS = str.maketrans("−–—‑", "----")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([,.'’\s])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
_EITHER = re.compile(r"[-+]?[1-9][0-9]{0,2}[,.][0-9]{3}")  # Thousands, or three decimals.


def outcome_type(table: Table) -> str:
    """The one kind of outcome that the table has numbers for."""
    kinds = [kind for kind, columns in COLUMNS.items() if any(table.optional(_spelling(table, columns[0])))]
    if len(kinds) > 1:
        raise Unreadable("The table has both events and means. Choose a measure, to say which to pool.")
    if not kinds:
        wanted = " or ".join(", ".join(columns) for columns in COLUMNS.values())
        raise Unreadable(f"The table needs numbers under either {wanted}. Its columns are: {listed(table.header)}.")
    return kinds[0]


def read_studies(table: Table, kind: str, subgroup: str | None = None) -> list[Study]:
    """Unreadable for a cell that is no number, or could be two. A number that is missing leaves only its study out."""
    columns: dict[str, list[Any]] = {
        **numbers_under(table, COLUMNS[kind]),
        "name": _names(table),
        "arm": table.optional("arm"),
        "subgroup": table.column(subgroup) if subgroup else table.optional("subgroup"),
        "confirmed": [plain_label(cell) not in ("no", "n", "false", "0") for cell in table.optional("confirmed")],
    }
    return [Study(**dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]


def numbers_under(table: Table, names: Iterable[str]) -> dict[str, list[float]]:
    """NaN for a number that is missing. The columns are read together, as any may show which mark is the decimal."""
    cells = {name: [cell.translate(_MINUS) for cell in table.column(_spelling(table, name))] for name in names}
    commas = any("," in cell and not _GROUPED.match(cell) for column in cells.values() for cell in column)
    return {name: _numbers(table, name, column, "," if commas else ".") for name, column in cells.items()}


def _spelling(table: Table, name: str) -> str:
    return next(filter(table.has, NAMES[name]), name)


def _names(table: Table) -> list[str]:
    """With the year, if that has a column: it is often all that tells one author's trials apart."""
    names = table.column(_spelling(table, "study"))
    if "" in names:
        raise Unreadable(f"On {table.places[names.index('')]}, the study has no name. Name it on each of its rows.")
    years = [cell.removesuffix(".0") if cell[:1].isdigit() else "" for cell in table.optional("year")]
    return [name if year in name else f"{name} {year}" for name, year in zip(names, years, strict=True)]


def _numbers(table: Table, name: str, cells: list[str], decimal_mark: str) -> list[float]:
    counts, cleaned = name.startswith(("events", "n")), []
    all_round = all(cell.endswith("000") for cell in cells if cell)
    for place, cell in zip(table.places, cells, strict=True):
        where = f'On {place}, "{cell[:60]}" in column "{name}"'
        if "%" in cell:
            raise Unreadable(f"{where} is a percentage. Give {'the count' if counts else 'it without the sign'}.")
        either = _EITHER.fullmatch(cell)
        if (grouped := _GROUPED.fullmatch(cell)) and (counts or not either or grouped[1] != decimal_mark):
            # 2.743 people must be thousands, but 12.000 may be twelve.
            if either and (not counts or cell.endswith(".000") or all_round):
                raise Unreadable(f"{where} could hold thousands or decimals. {_PLAINLY}")
            cell = cell.replace(grouped[1], "")
        cleaned.append(["" if cell.lower() in _UNREPORTED else cell])
    return Table(table.format, [name], cleaned, table.places).numbers(name)
