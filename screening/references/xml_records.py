"""PubMed and EndNote XML. Each record is parsed alone, so a bad one spoils no other and no DOCTYPE is ever read."""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from .content import CUT_SHORT, LONGEST_NAME
from .reference import Entry, Fields, Problem

_START = re.compile(r"<(PubmedArticle|PubmedBookArticle|record|RECORD)(?:\s[^<>]*)?(?<!/)>")
_END = re.compile(r"</(?:PubmedArticleSet|records|RECORDS)>")
# Reference managers write control characters and bare ampersands, which XML forbids.
_FORBIDDEN = re.compile(r"[\x01-\x08\x0b\x0c\x0e-\x1f]")
_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#x0*[9AaDd]|#0*(?:9|10|13));)")
_NUMBERED = re.compile(r"&amp;#(?:([0-9]{1,7})|x([0-9a-fA-F]{1,6}));")
_INLINE = {"style", "i", "b", "u", "em", "strong", "sub", "sup", "p", "br", "mml:math", "math", "DispFormula"}
_TEXTS = {"ArticleTitle", "AbstractText", "title", "abstract"}
_LIST_UNENDED = "The file may have been cut short here. Check it against your search."


def entries(text: Iterable[str]) -> Iterator[Entry | Problem]:
    for number, (record, following) in enumerate(pairwise(chain(_records(text), [""])), 1):
        start = _START.match(record)
        assert start
        place, closing = f"record {number}", f"</{start[1]}>"
        end = record.find(closing)
        if end < 0:
            yield Problem(place, CUT_SHORT)
            continue
        fields: Fields = {}
        try:
            _flatten(_parse(record[:end] + closing), "", fields)
        except (expat.ExpatError, RecursionError) as error:
            yield Problem(place, f"The record's XML is broken ({str(error).partition(':')[0]}).")
            continue
        yield Entry(place, fields, "" if following or _END.search(record, end) else _LIST_UNENDED)


def _records(text: Iterable[str]) -> Iterator[str]:
    """From the start of each record to that of the next."""
    parts: list[str] = []
    for piece in _with_whole_tags(text):
        at = 0
        for start in _START.finditer(piece):
            if parts:
                yield "".join(parts) + piece[at : start.start()]
            parts, at = [""], start.start()
        if parts:
            parts.append(piece[at:])
    if parts:
        yield "".join(parts)


def _with_whole_tags(text: Iterable[str]) -> Iterator[str]:
    rest = ""
    for piece in text:
        piece = rest + piece
        end = piece.rfind("<", -1000)
        piece, rest = (piece, "") if end < 0 else (piece[:end], piece[end:])
        yield piece
    yield rest


def _parse(record: str) -> Element:
    record = _NUMBERED.sub(_reference, _AMPERSAND.sub("&amp;", _FORBIDDEN.sub(" ", record)))
    # Without namespaces, as their declarations may stand outside the record.
    parser, builder = expat.ParserCreate(), TreeBuilder()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(record, True)
    return builder.close()


def _reference(match: re.Match[str]) -> str:
    code = int(match[1]) if match[1] else int(match[2], 16)
    return f"&#{code};" if 0x20 <= code < 0xD800 or 0xE000 <= code < 0xFFFE or 0xFFFF < code < 0x110000 else " "


def _flatten(parent: Element, path: str, fields: Fields) -> None:
    """Each text under the path of the elements that hold it, such as "titles/title"."""
    for element in parent:
        name = path + element.tag
        if kind := element.get("IdType") or element.get("EIdType"):
            name += f"/{kind}"
        name = name[:LONGEST_NAME]
        if element.tag == "Author":
            parts = (element.find(part) for part in ("LastName", "ForeName", "CollectiveName"))
            _add(fields, name, ", ".join(_text(part) for part in parts if part is not None))
        if len(element) and element.tag not in _TEXTS and element[0].tag not in _INLINE and not _has_words(element):
            _flatten(element, "" if name in ("MedlineCitation", "BookDocument") else f"{name}/", fields)
        elif element.tag == "ref-type":
            _add(fields, name, element.get("name") or _text(element))
        elif (label := element.get("Label", "")) not in ("", "UNLABELLED"):
            _add(fields, name, f"{label}: {_text(element)}")
        else:
            _add(fields, name, _text(element))


def _has_words(element: Element) -> bool:
    return bool((element.text or "").strip() or (element[0].tail or "").strip())


def _add(fields: Fields, name: str, text: str) -> None:
    if text := text.replace("\r\n", "\n").replace("\r", "\n").strip():
        fields.setdefault(sys.intern(name), []).append(text)


def _text(element: Element) -> str:
    text = element.text or ""
    for child in element:
        tag = "sup" if "superscript" in child.get("face", "") else child.tag
        # These change the meaning, so they stay for the cleaning to resolve.
        text += f"<{tag}>{_text(child)}</{tag}>" if tag in ("sup", "p", "br") else _text(child)
        text += child.tail or ""
    return text
