"""Which columns of a table hold the titles and abstracts, and when only a person can say."""

import re
from collections.abc import Mapping
from dataclasses import replace
from statistics import median

from .cleaning import one_line
from .errors import Ambiguous, Unreadable
from .names import COLUMNS, Names, column_names, part_of, simplified
from .tables import Table, listed

# Names with an equal claim. Others, such as "Original Title" or "Summary", only stand in where these are blank.
_EQUALS = {
    "title": {"title", "articletitle", "documenttitle", "papertitle"},
    "abstract": {"abstract", "abstracttext", "abstracts"},
}
# Databases export these as prose too.
_OTHER_PROSE = re.compile(r"fund|acknowledg|copyright|conflict|disclos|note|comment|reason|^fx$")
_SAMPLE, _SHOWN, _SHOWN_LETTERS = 200, 3, 160


def choose(table: Table, answer: Mapping[str, str]) -> tuple[Table, Names]:
    """The table, with a header that tells its columns apart if there is an `answer`, and the columns for each part."""
    names = column_names(tuple(table.header))
    if {"title", "abstract"} < {part_of(row[0]) for row in [table.header, *table.rows[:_SAMPLE]]}:
        raise Unreadable("The table has a row for each field. Export it with a column for each field, or as RIS.")
    rows = table.rows[:: len(table.rows) // _SAMPLE + 1]
    sample = replace(table, header=_distinct(table.header), rows=rows)
    if answer:
        table = replace(table, header=sample.header)
        chosen = {part: (table.header[table.position(name)],) if name else () for part, name in answer.items()}
        taken = {name for columns in chosen.values() for name in columns}
        if unknown := sorted(chosen.keys() - COLUMNS.keys()):
            raise ValueError(f"A reference has no part {unknown[0]!r}.")
        if chosen.get("title") == () or len(taken) < sum(map(len, chosen.values())):
            raise Unreadable("Choose a column for the titles, and a different column for each part.")
        names = {part: tuple(name for name in found if name not in taken) for part, found in names.items()} | chosen
    if not names["title"] and not _is_table(table):
        table.require_titles()
    free = {name: cells for at, name in enumerate(sample.header) if (cells := [row[at] for row in rows if row[at]])}
    free = {name: cells for name, cells in free.items() if not any(name in found for found in names.values())}
    doubts = [doubt for part in _EQUALS if part not in answer and (doubt := _doubt(part, names, table, sample, free))]
    if doubts:
        shown = [[_shortened(cell) for cell in row] for row in table.rows[:_SHOWN]]
        raise Ambiguous(" ".join(doubts), sample.header, shown, _guess(names, sample.header, free))
    return table, names


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, int] = {}
    for name in header:
        distinct = name
        while distinct in names:
            names[name] += 1
            distinct = f"{name} ({names[name]})"
        names[distinct] = 1
    return list(names)


def _is_table(table: Table) -> bool:
    """Any text passes for a table of one column, or of a few where it has commas."""
    brief = median(len(name.split()) for name in table.header) <= 3
    labelled = re.match(r"[\w ]+: \S|[A-Z][A-Z0-9]  - ", table.header[0])
    return brief and not labelled and len(table.rows) > 2 * len(table.problems)


def _doubt(part: str, names: Names, table: Table, sample: Table, free: dict[str, list[str]]) -> str:
    if part == "title" and not names[part]:
        return f"The table has no title column under a usual name. Its columns are: {listed(sample.header)}."
    if not names[part] and (prose := _abstract_among(free)):
        return f'No column has a usual name for abstracts, but "{prose}" may hold them.'
    rivals = [at for at, name in enumerate(table.header) if name in names[part] and simplified(name) in _EQUALS[part]]
    if len(rivals) < 2:
        return ""
    filled = [cells for row in sample.rows if len(cells := [row[at] for at in rivals if row[at]]) > 1]
    if 2 * sum(len({one_line(cell).casefold().rstrip(".") for cell in cells}) > 1 for cells in filled) <= len(filled):
        return ""
    return f"More than one column could hold the {part}s: {listed([sample.header[at] for at in rivals])}."


def _abstract_among(free: dict[str, list[str]]) -> str:
    """The longest prose. Lists of addresses, keywords or citations are long too, but full of capitals and commas."""
    lengths = {
        name: length
        for name, cells in free.items()
        if not _OTHER_PROSE.search(simplified(name))
        and (length := _typical_length(cells)) >= 200
        and 2 * sum(map(_is_prose, cells)) > len(cells)
    }
    return max(lengths, key=lengths.__getitem__, default="")


def _is_prose(cell: str) -> bool:
    words = cell[:2000].split()
    listy = sum(word[0].isupper() or word[-1] in ",;" for word in words)
    return listy <= 0.4 * len(words) and (len(words) > 20 or not cell.isascii())


def _typical_length(cells: list[str]) -> float:
    return median(map(len, cells))


def _guess(names: Names, header: list[str], free: dict[str, list[str]]) -> dict[str, str]:
    abstract = names["abstract"][0] if names["abstract"] else _abstract_among(free)
    worded = {name: cells for name, cells in free.items() if name != abstract and not part_of(name)}
    # Titles have about a dozen words.
    distances = {name: abs(median(len(cell.split()) for cell in cells) - 12) for name, cells in worded.items()}
    named = (name for name in distances if "titl" in name.lower())
    title = next(iter(names["title"]), "") or next(named, "") or min(distances, key=distances.__getitem__, default="")
    return {"title": title or header[0], "abstract": abstract}


def _shortened(cell: str) -> str:
    text = " ".join(cell[: 2 * _SHOWN_LETTERS].split())
    return text if len(text) <= _SHOWN_LETTERS else text[: _SHOWN_LETTERS - 1] + "…"
