"""Telling the text formats apart by their content."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from . import bibtex, field_rows, ris, tagged, xml_records
from .content import EXPORT
from .delimited import has_header
from .errors import Unreadable
from .reference import Entry, Problem


@dataclass(frozen=True)
class Format:
    name: str
    source: str
    # What a line near the top starts with.
    signature: str
    # What a record usually has once, and a quick count of records.
    counted: bytes
    entries: Callable[[Iterable[str]], Iterator[Entry | Problem]]


_XML = (
    Format("PubMed XML", "pubmed-xml", r"<Pubmed(?:Book)?Article", b"<PubmedArticle>", xml_records.entries),
    Format(
        "EndNote XML",
        "endnote-xml",
        r"<xml[^<>]*>\s*<records|<XML>\s*<RECORDS|<ref-type",
        b"</record>",
        xml_records.entries,
    ),
    Format("EBSCO XML", "table", r"<records>\s*<record>", b"</record>", xml_records.entries),
)
_TEXT = (
    Format(
        "RIS", "ris", r"[ \t]*(?i:TY)[ \t\xa0]{0,3}[-–](?:[ \t\xa0]+\w[^,;\t\n]*+|[A-Z]+)?\s*$", b"TY  -", ris.entries
    ),
    Format("MEDLINE", "medline", r"PMID ?- *\d|OWN - ", b"PMID-", tagged.MEDLINE.entries),
    Format("Web of Science", "wos", r"FN .*\n+VR \d|PT [A-Z] *$", b"\nPT ", tagged.WEB_OF_SCIENCE.entries),
    Format("EndNote tagged", "enw", r"%0 \w|%[ATD] .*\n+%[A-Z0-9] ", b"\n%T ", tagged.ENDNOTE.entries),
    Format("RefWorks tagged", "refworks", r"RT [A-Z].*\n+[A-Z][A-Z0-9] ", b"\nT1 ", tagged.REFWORKS.entries),
    Format("Cochrane text", "cochrane", r"Record #\d+ of \d+\n+[A-Z]{2}: ", b"\nTI: ", tagged.COCHRANE.entries),
    Format("BibTeX", "bibtex", r"[ \t]*@[a-zA-Z]+[ \t]*[{(]", b"\n@", bibtex.entries),
    Format(
        "CSV (a row for each field)",
        "table",
        r'"?TITLE"?,.*\n(?:.*\n){0,3}"?(?:AUTHOR NAMES|SOURCE|ABSTRACT)"?,',
        b'\n"TITLE",',
        field_rows.entries,
    ),
)
# Records that have lost their opening tag, which is RIS if they have its closing one.
_LAST_RESORT = (
    Format("RIS", "ris", r"ER  -", b"TY  -", ris.entries),
    Format("MEDLINE", "medline", r"TI  - ", b"PMID-", tagged.MEDLINE.entries),
)


def recognise(text: str) -> Format | None:
    """None for what can only be a table."""
    top = text[:100_000]
    if re.match(r"\s*<(?:\?xml|!DOCTYPE|xml|XML|Pubmed|records)", top):
        for format in _XML:
            if re.search(format.signature, top):
                return format
        raise Unreadable(f"The file is XML, but not from PubMed, EndNote or EBSCO. {EXPORT}")
    # An abstract can quote anything, so the earliest sign counts, be it a table's header.
    found = [(match.start(), format) for format in _TEXT if (match := _line(format, top))]
    found = found or [(match.start(), format) for format in _LAST_RESORT if (match := _line(format, top))][:1]
    if not found:
        return None
    start, format = min(found, key=lambda sign: sign[0])
    return None if has_header(top[:start]) else format


def _line(format: Format, top: str) -> re.Match[str] | None:
    return re.search(f"^(?:{format.signature})", top, re.MULTILINE)
