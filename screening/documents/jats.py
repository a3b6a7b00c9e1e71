"""JATS XML, as PubMed Central and publishers supply it. Fragments and unbalanced tags are read too."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, SubElement

from screening.documents.document import Block, Cell, Document
from screening.documents.limits import LONGEST_SECTION, MAX_CELLS, MAX_COLUMNS, MAX_TAGS, refuse_over
from screening.documents.typography import raised, tidy
from screening.references.cleaning import doi_in, year_in
from screening.references.errors import Unreadable

DEEPEST = 80
LONGEST_NAME = 100
FLOATS = {"table-wrap", "fig", "list", "def-list", "boxed-text", "disp-quote", "table"}
# A sub-article is a peer review or a translation.
SKIPPED = {"ref-list", "sub-article", "response", "object-id", "tex-math", "annotation", "alt-text", "journal-meta"}
APART = {"p", "title", "label", "break", "br", "hr", "fn", "list-item", "caption", "def", "term"}

ATTRIBUTE = r"""\s++[\w:.-]++(?:\s*+=\s*+(?:"[^<"]*+"|'[^<']*+'|[^\s<>"'=]++))?"""
MARKUP = re.compile(
    rf"(?P<tag></?[a-zA-Z][\w:.-]*+(?:{ATTRIBUTE})*+\s*+/?>)|(?P<aside><!--.*?(?:-->|\Z)|<[?!][^<>]*+>)|<|&(?=#\d{{9}})",
    re.DOTALL,
)


class _Parser(HTMLParser):
    """Unlike an XML parser it forgives, and knows no entity but HTML's, so nothing is ever fetched or expanded."""

    CDATA_CONTENT_ELEMENTS = RCDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc]

    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("root")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        refuse_over(DEEPEST, len(self.open), "levels of tags")
        if tag in ("td", "th", "tr", "p") and self.open[-1].tag == tag:
            self.open.pop()
        self.open.append(SubElement(self.open[-1], _local(tag), {name: value or "" for name, value in attrs}))
        if tag in ("br", "hr", "col"):
            self.open.pop()

    def handle_endtag(self, tag: str) -> None:
        depths = [depth for depth, element in enumerate(self.open) if depth and element.tag == _local(tag)]
        if depths:
            del self.open[depths[-1] :]

    def handle_data(self, data: str) -> None:
        SubElement(self.open[-1], "#text").text = data


def read_jats(text: str) -> Document:
    refuse_over(MAX_TAGS, text.count("<"), "tags")
    parser = _Parser()
    parser.feed(MARKUP.sub(_unless_open, re.sub(r"<!\[(?:CDATA\[)?|]]>", " ", text)))
    parser.close()
    root = parser.open[0]
    if len(root.findall("*/article")) > 1:
        raise Unreadable("The file holds several articles. Save each in a file of its own.")
    meta = next(root.iter("article-meta"), Element("absent"))
    return Document(
        tuple(block for block in _blocks(root, "") if block.text or block.cells),
        title=_text(meta.find("title-group/article-title")),
        doi=doi_in(_text(meta.find("article-id[@pub-id-type='doi']"))),
        cited=_cited(meta),
    )


def _cited(meta: Element) -> str:
    names = (each for group in meta.iter("contrib-group") for each in group.iter() if each.tag in ("surname", "collab"))
    # A group's members may be listed inside its name.
    name = next((tidy(_inline(each, {"contrib-group", "xref"})) for each in names), "")[:LONGEST_NAME]
    years = filter(None, (year_in(_text(year)) for year in meta.findall("pub-date/year")))
    return name and f"{name} {max(years, default='')}".strip()


def _unless_open(markup: re.Match[str]) -> str:
    """What is never closed becomes text, or the parser would search the rest of the file for each one's end."""
    return markup["tag"] or ("" if markup["aside"] else escape(markup[0]))


def _local(tag: str) -> str:
    return tag.rpartition(":")[2]


def _blocks(element: Element, section: str) -> Iterator[Block]:
    if element.tag in ("abstract", "sec", "app", "ack") and (
        title := _text(element.find("title")) or "Abstract" * (element.tag == "abstract")
    ):
        yield Block("heading", title, section)
        name = "Abstract" if element.tag == "abstract" else title
        section = (f"{section} / {name}" if section else name)[:LONGEST_SECTION]
    for child in element:
        if child.tag in SKIPPED or (element.tag == "article-meta" and child.tag != "abstract"):
            continue
        if child.tag in ("table-wrap", "table"):
            yield from _tables(child, section)
        elif child.tag == "fig":
            yield Block("figure", _caption(child), section)
        else:
            if child.tag == "p":
                yield Block("paragraph", tidy(_inline(child, FLOATS)), section)
            yield from _blocks(child, section)


def _tables(wrap: Element, section: str) -> Iterator[Block]:
    """A table that is only a picture has no cells."""
    block = Block("table", _caption(wrap), section, footnote=_text(wrap.find("table-wrap-foot")))
    for table in list(wrap.iter("table")) or [wrap]:
        yield replace(block, cells=tuple(_cells(table)))


def _cells(table: Element) -> Iterator[Cell]:
    heading = {row for head in table.iter("thead") for row in head}
    rows = [row for row in table.iter() if row.tag in ("tr", "row")]
    names = {spec.get("colname"): at for at, spec in enumerate(table.iter("colspec"))}
    free_from: dict[int, int] = {}
    count = 0
    for row, element in enumerate(rows):
        column = 0
        for cell in (child for child in element if child.tag in ("td", "th", "entry")):
            while free_from.get(column, 0) > row:
                column += 1
            down, across = _spans(cell, names)
            down, across = min(down, len(rows) - row), min(across, MAX_COLUMNS)
            refuse_over(MAX_COLUMNS, column + 1, "columns in a table")
            refuse_over(MAX_CELLS, count := count + down, "table cells")
            yield Cell(_text(cell), row, column, down, across, element in heading or cell.tag == "th")
            free_from |= dict.fromkeys(range(column, column + across), row + down)
            column += across


def _spans(cell: Element, columns: dict[str | None, int]) -> tuple[int, int]:
    """Its rows and columns, as HTML's tables give them or as OASIS's do."""

    def count(name: str) -> int:
        return int(written) if re.fullmatch(r"\d{1,6}", written := cell.get(name, "").strip()) else 0

    first, last = (columns.get(cell.get(name, "")) for name in ("namest", "nameend"))
    named = 0 if first is None or last is None else last - first + 1
    return max(count("rowspan"), count("morerows") + 1), max(count("colspan"), named, 1)


def _caption(element: Element) -> str:
    return ". ".join(filter(None, (_text(element.find("label")).rstrip(".:"), _text(element.find("caption")))))


def _text(element: Element | None) -> str:
    return "" if element is None else tidy(_inline(element, set()))


def _inline(element: Element, without: set[str]) -> str:
    parts = [element.text or ""]
    for child in (each for each in element if each.tag not in SKIPPED and each.tag not in without):
        inner = _inline(child, without)
        # Or 5 with the citation 12 would be 512, and MathML's 10 to the 9 would be 109.
        runs_in = child.tag == "xref" and parts[-1][-1:].isdigit() and inner[:1].isdigit()
        is_power = element.tag == "msup" and child.tag != "#text" and any(map(str.strip, parts))
        parts += filter(None, [raised(inner) if runs_in or is_power else inner])
    text = "".join(parts)
    if element.tag == "sup" or element.get("ref-type") == "table-fn":
        return raised(text)
    return f" {text} " if element.tag in APART else text
