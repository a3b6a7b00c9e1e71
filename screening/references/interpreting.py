"""From a record's own fields to a Reference."""

import re
from collections.abc import Callable
from typing import TypeVar

from .cleaning import abstract_of, doi_in, names_in, names_in_cell, one_line, year_in
from .latex import readable
from .names import Names
from .reference import Fields, Reference

T = TypeVar("T")

_PMID = re.compile(r"(?:(?:PMID|PUBMED|MEDLINE):? ?)?([1-9][0-9]{0,8})(?:\.0)?", re.IGNORECASE)
_GROUPED = re.compile(r"[0-9]{1,3}(?:[,.'\s][0-9]{3}){2}")  # As a spreadsheet may show one.
_PMID_LINK = re.compile(r"(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed)/([1-9][0-9]{0,8})\b")
_PMID_LABELLED = re.compile(r"(?:PUBMED |NLM|MEDLINE:)([0-9]{1,9})\b|\b([0-9]{1,9}) \[PMID\]")
# RIS has no tag for the PubMed ID, so each database borrows another.
_PMID_TAGS = {"scopus": ("C2",), "embase": ("C5",), "pubmed": ("AN",), "nlm": ("AN",), "ovid medline": ("ID", "AN")}
_ACCESSIONS = {
    "enw": ("%M", "%~", "%W"),
    "endnote-xml": ("accession-num", "remote-database-name", "remote-database-provider"),
}


def interpret(source: str, fields: Fields, names: Names) -> Reference:
    original, fields = fields, readable(fields) if source == "bibtex" else fields
    links = names["url"]
    return Reference(
        title=_first(fields, names["title"], one_line) or "",
        abstract=_abstract(source, fields, names["abstract"]),
        authors=_authors(source, fields, names["authors"]),
        year=_first(fields, names["year"], year_in),
        journal=_first(fields, names["journal"], one_line) or "",
        doi=_first(fields, names["doi"], _doi) or _first(fields, links, _linked_doi) or "",
        pmid=_first(fields, names["pmid"], _pmid)
        or _first(fields, links, _linked_pmid)
        or _borrowed_pmid(source, fields),
        source=source,
        fields=original,
    )


def _first(fields: Fields, names: tuple[str, ...], clean: Callable[[str], T]) -> T | None:
    for name in names:
        for value in fields.get(name, ()):
            if cleaned := clean(value):
                return cleaned
    return None


def _abstract(source: str, fields: Fields, names: tuple[str, ...]) -> str:
    if source == "ris":
        # Either tag may hold a further section. Elsewhere, a second field is a translation or a lay summary.
        return abstract_of([value for name in names for value in fields.get(name, ())])
    return next(filter(None, (abstract_of(fields[name]) for name in names if name in fields)), "")


def _authors(source: str, fields: Fields, names: tuple[str, ...]) -> list[str]:
    if source == "ris" and all(name in fields for name in names):
        # One tag for the first author and another for the rest, or the same list under both.
        both = (author for name in fields if name in names for value in fields[name] for author in names_in(value))
        return list(dict.fromkeys(both))
    split = {"table": names_in_cell, "bibtex": _bibtex_names}.get(source, names_in)
    for name in names:
        if authors := [author for value in fields.get(name, ()) for author in split(value)]:
            return authors
    return []


def _bibtex_names(text: str) -> list[str]:
    """A name has two commas at most, but Cochrane puts "and" only before the last author."""
    return names_in_cell(text) if text.strip(", ").count(",") > 2 else names_in(text)


def _doi(value: str) -> str:
    return "" if value.endswith("[pii]") else doi_in(value)


def _linked_doi(link: str) -> str:
    # Publishers' links add to the DOI ("/full", ".pdf"), so only a resolver's link is trusted.
    return doi_in(link.partition("doi.org/")[2].partition("?")[0]) if "doi.org/" in link else ""


def _pmid(value: str) -> str:
    digits = re.sub(r"\D", "", value) if _GROUPED.fullmatch(value) else value
    match = _PMID.fullmatch(digits) or _PMID_LINK.search(value)
    return match[1] if match else ""


def _linked_pmid(link: str) -> str:
    match = "ncbi" in link and _PMID_LINK.search(link)
    return match[1] if match else ""


def _borrowed_pmid(source: str, fields: Fields) -> str:
    if source in _ACCESSIONS:
        number, *databases = _ACCESSIONS[source]
        fields = {"AN": fields.get(number, []), "DB": [name for tag in databases for name in fields.get(tag, ())]}
    elif source != "ris":
        return ""
    for tag in ("AN", "C3", "U1"):
        for value in fields.get(tag, ()):
            if match := _PMID_LABELLED.match(value):
                return match[1] or match[2]
    for database in fields.get("DB", []) + fields.get("DP", []):
        for name, tags in _PMID_TAGS.items():
            if database.lower().startswith(name) and (pmid := _first(fields, tags, _pmid)):
                return pmid
    return ""
