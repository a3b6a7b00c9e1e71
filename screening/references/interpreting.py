"""From a record's own fields to a Reference."""

import re
from collections.abc import Callable
from typing import TypeVar

from .cleaning import abstract_of, doi_in, names_in, names_in_cell, one_line, year_in
from .names import Names
from .reference import Fields, Reference

T = TypeVar("T")

_PMID = re.compile(r"(?:PMID:? ?)?([1-9][0-9]{0,8})(?:\.0)?", re.IGNORECASE)
_PMID_LINK = re.compile(r"(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed)/([1-9][0-9]{0,8})\b")
_PMID_LABELLED = re.compile(r"(?:PUBMED |NLM|MEDLINE:)([0-9]{1,9})\b|\b([0-9]{1,9}) \[PMID\]")
# RIS has no tag for the PubMed ID, so each database borrows another.
_PMID_TAGS = {"scopus": ("C2",), "embase": ("C5",), "pubmed": ("AN",), "nlm": ("AN",), "ovid medline": ("ID", "AN")}


def interpret(source: str, fields: Fields, names: Names) -> Reference:
    abstracts = [value for name in names["abstract"] for value in fields.get(name, ())]
    links = names["url"]
    return Reference(
        title=_first(fields, names["title"], one_line) or "",
        # A table's further abstract columns are translations or summaries; further tags may be further sections.
        abstract=(_first(fields, names["abstract"], _abstract) or "") if source == "table" else abstract_of(abstracts),
        authors=_authors(fields, names["authors"], names_in_cell if source == "table" else names_in),
        year=_first(fields, names["year"], year_in),
        journal=_first(fields, names["journal"], one_line) or "",
        doi=_first(fields, names["doi"], _doi) or _first(fields, links, _linked_doi) or "",
        pmid=_first(fields, names["pmid"], _pmid)
        or _first(fields, links, _linked_pmid)
        or (_borrowed_pmid(fields) if source == "ris" else ""),
        source=source,
        fields=fields,
    )


def _first(fields: Fields, names: tuple[str, ...], clean: Callable[[str], T]) -> T | None:
    for name in names:
        for value in fields.get(name, ()):
            if cleaned := clean(value):
                return cleaned
    return None


def _abstract(value: str) -> str:
    return abstract_of([value])


def _authors(fields: Fields, names: tuple[str, ...], split: Callable[[str], list[str]]) -> list[str]:
    for name in names:
        if authors := [author for value in fields.get(name, ()) for author in split(value)]:
            return authors
    return []


def _doi(value: str) -> str:
    return "" if value.endswith("[pii]") else doi_in(value)


def _linked_doi(link: str) -> str:
    # Publishers' links add to the DOI ("/full", ".pdf"), so only a resolver's link is trusted.
    return doi_in(link.partition("doi.org/")[2].partition("?")[0]) if "doi.org/" in link else ""


def _pmid(value: str) -> str:
    match = _PMID.fullmatch(value) or _PMID_LINK.search(value)
    return match[1] if match else ""


def _linked_pmid(link: str) -> str:
    match = "ncbi" in link and _PMID_LINK.search(link)
    return match[1] if match else ""


def _borrowed_pmid(fields: Fields) -> str:
    for tag in ("AN", "C3", "U1"):
        for value in fields.get(tag, ()):
            if match := _PMID_LABELLED.match(value):
                return match[1] or match[2]
    for database in fields.get("DB", []) + fields.get("DP", []):
        for name, tags in _PMID_TAGS.items():
            if database.lower().startswith(name) and (pmid := _first(fields, tags, _pmid)):
                return pmid
    return ""
