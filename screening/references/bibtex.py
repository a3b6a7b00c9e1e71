"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterable, Iterator

from .reference import Entry, Fields, Problem

# Keys mean nothing here, and databases leave them out or put quotes and commas in them.
_KEY = re.compile(
    r"^([ \t]*@(?!string|comment|preamble)\w+[ \t]*\{)([^=\n]*,(?=\s*+[\w -]++=)|(?=\s*+[\w-]++\s*+=))", re.I | re.M
)
_START = re.compile(r"(?<=\n)@\w+[ \t]*\{")
_LOST_TITLE = re.compile(r"^[ \t]*title\s*=", re.I | re.M)
_LONGEST_ABBREVIATED = 500  # Or a small file could repeat a long text without bounds.
_BROKEN = "The entry is cut short, or a brace, comma or quotation mark is missing."

# The same failures are listed as problems.
logging.getLogger("bibtexparser").setLevel(logging.ERROR)


def entries(text: Iterable[str]) -> Iterator[Entry | Problem]:
    strings: dict[str, str] = {}
    first_line = 1
    for batch in _batches(text):
        yield from _entries(batch, first_line, strings)
        first_line += batch.count("\n")


def _batches(text: Iterable[str]) -> Iterator[str]:
    """Whole entries, as the parser takes several times the memory of its text."""
    held: list[str] = []
    for piece in text:
        if held and (start := _START.search(piece)):
            yield "".join([*held, piece[: start.start()]])
            held, piece = [], piece[start.start() :]
        held.append(piece)
    yield "".join(held)


def _entries(batch: str, first_line: int, strings: dict[str, str]) -> Iterator[Entry | Problem]:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    library = parse_string(_KEY.sub(_plain_key, batch), parse_stack=[])
    strings |= {
        string.key.lower(): _value(string.value, {})
        for string in library.strings
        if len(string.value) <= _LONGEST_ABBREVIATED
    }
    failed = False
    for block in library.blocks:
        place = f"line {(block.start_line or 0) + first_line}"
        # A repeated key or field is an error to BibTeX, but the record is whole.
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block
        if isinstance(block, model.Entry):
            fields: Fields = {"entry-type": [block.entry_type], "entry-key": [block.key]}
            for field in block.fields:
                fields.setdefault(field.key.lower(), []).append(_value(field.value, strings))
            run_on = any(re.search(r'[}"][^\S\n]*+\n\s*+[\w-]+\s*=\s*[{"]', field.value) for field in block.fields)
            yield Entry(place, fields, "A comma is missing between two fields, so they ran together." * run_on)
        elif isinstance(block, model.ParsingFailedBlock) or (
            isinstance(block, model.ImplicitComment) and not failed and _LOST_TITLE.search(block.comment)
        ):
            yield Problem(place, _BROKEN)
        failed = isinstance(block, model.ParsingFailedBlock)


def _plain_key(match: re.Match[str]) -> str:
    return match[1] + re.sub(r'[{}",@\\]', "", match[2]) + ","


def _value(raw: str, strings: dict[str, str]) -> str:
    """Without the outer braces or quotes, and with abbreviations spelled out."""
    if raw[:1] == "{" and raw[-1:] == "}":
        return raw[1:-1].strip()
    parts = re.split(r'(?<=["}\w]) ?# ?(?=["{])|(?<=["}]) ?# ?(?=\w)', raw) if "#" in raw else [raw]
    return "".join(part[1:-1] if part[:1] in '{"' else strings.get(part.lower(), part) for part in parts).strip()
