"""References out, with their screening values, a record at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from .cleaning import names_in_cell
from .formulas import guarded
from .interpreting import interpret
from .latex import readable
from .names import TAGS, names_for, part_of
from .reference import AsRead, Fields, Reference
from .ris import TAG_LINE
from .workbook_writing import workbook

Rows = Iterable[tuple[Reference, dict[str, str]]]

CSV_COLUMNS = ("title", "abstract", "authors", "year", "journal", "doi", "pmid")
MARK = "Recallibrate: "
IMPORTED = " (imported)"

# Reference managers join keywords, or notes, into one field with a line for each, and Zotero wraps notes in <p>.
_OURS = re.compile(rf"^(?:<p>)?{MARK}.*\n?", re.MULTILINE)
_HARMLESS = re.compile(r"\w[\w ./()-]*")
_MAIN_TAGS = {"title": "TI", "abstract": "AB", "authors": "AU", "year": "PY", "journal": "T2", "doi": "DO"}
_OTHER_TAGS = {
    "volume": "VL",
    "issue": "IS",
    "pages": "SP",
    "last_page": "EP",
    "issn": "SN",
    "language": "LA",
    "publisher": "PB",
    "url": "UR",
    "keywords": "KW",
    "notes": "N1",
}
# What EndNote's users fill in themselves, as its XML and its tagged text name it.
_ENDNOTE_TAGS = {
    **dict.fromkeys(("research-notes", "%<"), "RN"),
    **dict.fromkeys(("label", "%F"), "LB"),
    **{f"custom{number}": f"C{number}" for number in range(1, 9)},
    **{f"%{number}": f"C{number}" for number in range(1, 5)},
}
_KINDS = (
    ("article|journal", "JOUR"),
    ("conference|proceedings", "CONF"),
    ("chapter|section|incollection|inbook", "CHAP"),
    ("book", "BOOK"),
    ("thesis|dissertation", "THES"),
    ("^(?:tech)?report", "RPRT"),
)


def write_csv(rows: Rows, columns: Sequence[str], original: Sequence[str] = ()) -> Iterator[str]:
    """The cleaned values, then the screening values named in `columns`, then the `original` fields."""
    yield "\ufeff" + csv_line(_header(columns, original))
    yield from map(csv_line, _cells(rows, columns, original))


def write_xlsx(rows: Rows, columns: Sequence[str], original: Sequence[str] = ()) -> Iterator[bytes]:
    """The same table as `write_csv`."""
    return workbook(_header(columns, original), _cells(rows, columns, original), widths=(60, 60, 30, 8, 30, 30, 12))


def _header(columns: Sequence[str], original: Sequence[str]) -> list[str]:
    header = [*CSV_COLUMNS, *columns]
    for name in original:
        # Under its own name, such a column would compete with ours when the file is read again.
        while part_of(name) in CSV_COLUMNS or name in header:
            name += IMPORTED
        header.append(name)
    return header


def _cells(rows: Rows, columns: Sequence[str], original: Sequence[str]) -> Iterator[list[str]]:
    abstracts = [at for at, name in enumerate(original, len(CSV_COLUMNS) + len(columns)) if part_of(name) == "abstract"]
    for reference, values in rows:
        authors = "; ".join(reference.authors)
        if len(reference.authors) == 1 and names_in_cell(authors) != reference.authors:
            authors += ";"
        year = str(reference.year or "")
        cells = [reference.title, reference.abstract, authors, year, reference.journal, reference.doi, reference.pmid]
        cells += [values.get(column, "") for column in columns]
        cells += ["; ".join(reference.fields.get(name, ())) for name in original]
        for at in abstracts:  # A second copy of each would double the file.
            if cells[at] == reference.abstract:
                cells[at] = ""
        yield cells


def csv_line(cells: list[str]) -> str:
    # Several times as fast as csv.writer, which looks at each character of an abstract twice.
    return ",".join([cell and (_quoted(cell) if len(cell) > 40 else _short(cell)) for cell in cells]) + "\r\n"


def _quoted(cell: str) -> str:
    text = guarded(cell).replace('"', '""')
    return f'"{text}"'


@lru_cache(maxsize=1024)
def _short(cell: str) -> str:
    return cell if _HARMLESS.fullmatch(cell) else _quoted(cell)


def write_ris(rows: Rows, *, keep_earlier: bool = False) -> Iterator[str]:
    """The decision is a keyword, and all the values a note. These replace an earlier export's unless `keep_earlier`."""
    for reference, values in rows:
        fields = _ris_fields(reference)
        for tag in () if keep_earlier else ("KW", "N1"):
            if any(MARK in value for value in fields.get(tag, ())):
                fields[tag] = [rest for value in fields[tag] if (rest := _OURS.sub("", value).strip())]
        given = {name.replace("_", " "): " ".join(value.split()) for name, value in values.items() if value}
        if "decision" in given:
            fields["KW"] = [*fields.get("KW", ()), MARK + given["decision"]]
        if given:
            note = " | ".join(f"{name}: {text}".replace("|", r"\|") for name, text in given.items())
            fields["N1"] = [*fields.get("N1", ()), MARK + note]
        lines = [
            f"{tag}  - {value if value.isprintable() else _continued(value)}\r\n"
            for tag, texts in fields.items()
            for value in texts
        ]
        yield "".join(lines) + "ER  - \r\n\r\n"


def values_in_note(text: str) -> dict[str, str]:
    """What `write_ris` put in its note."""
    line = re.search(rf"{MARK}(decision: .*)", text)
    parts = line[1].removesuffix("</p>").split(" | ") if line else []
    return {name: value.replace(r"\|", "|") for name, _, value in (part.partition(": ") for part in parts)}


def _continued(value: str) -> str:
    """Lines that could pass for a tag are indented."""
    first, *rest = value.splitlines()
    return "\r\n".join([first, *(f"  {line}" if TAG_LINE.match(line) or line[2:5] == "  -" else line for line in rest)])


def _ris_fields(reference: Reference) -> Fields:
    if reference.source == "ris":
        fields = {"TY": ["JOUR"], **reference.fields}
        if isinstance(reference, AsRead):
            return fields
        # The reference may have gained values since it was read, from a duplicate say.
        held = interpret("ris", fields, TAGS["ris"])
    else:
        fields, held = _translated(reference), Reference()
    for part, tag in _MAIN_TAGS.items():
        value = getattr(reference, part)
        if value and value != getattr(held, part):
            if part in ("abstract", "journal"):
                for other in TAGS["ris"][part][:2]:
                    fields.pop(other, None)
            fields[tag] = value if part == "authors" else [str(value)]
    if reference.pmid and reference.pmid != held.pmid:
        fields.setdefault("AN", [reference.pmid])
        fields["UR"] = [f"https://pubmed.ncbi.nlm.nih.gov/{reference.pmid}/", *fields.get("UR", ())]
    return fields


def _translated(reference: Reference) -> Fields:
    """What RIS has a tag for, of another format's further fields."""
    own = readable(reference.fields) if reference.source == "bibtex" else reference.fields
    names = names_for(reference.source, tuple(own))
    kind = " ".join(value for name in names.get("kind", ()) for value in own.get(name, ())).lower()
    fields = {"TY": [next((code for words, code in _KINDS if re.search(words, kind)), "JOUR") if kind else "JOUR"]}
    for part, tag in _OTHER_TAGS.items():
        for name in names.get(part, ()):
            if name in own and (tag not in fields or tag == "KW"):
                fields[tag] = fields.get(tag, []) + own[name]
    if reference.source in ("endnote-xml", "enw"):
        fields |= {tag: own[name] for name, tag in _ENDNOTE_TAGS.items() if name in own}
    if "KW" in fields:
        fields["KW"] = [word for value in fields["KW"] for word in map(str.strip, value.split(";")) if word]
    return fields
