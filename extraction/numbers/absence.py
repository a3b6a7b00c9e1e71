"""Why a document gives no numbers for an outcome."""

import re

from extraction.numbers.in_prose import sentences
from extraction.numbers.reader import Reader

SCANNED = "The PDF is a scan, with no text to read. Enter the numbers by hand, or add a copy with text."
CITED = re.compile(r"\b(?P<kind>Fig|Table)(?:ure)?s?\.? ?(?P<number>\d+)", re.I)
ABOUT = 0.6


def why_absent(reader: Reader) -> str:
    if reader.document.scanned:
        return SCANNED
    blocks, share_in = reader.document.blocks, reader.outcome.share_in
    pictures = [block.text for block in blocks if block.kind in ("figure", "table") and not block.cells]
    about = [caption for caption in pictures if share_in(caption) >= ABOUT]
    if not about:
        by_label = {_label(found): caption for caption in pictures if (found := CITED.match(caption))}
        said = (
            block.text[start:end]
            for block in blocks
            if block.kind == "paragraph"
            for start, end in sentences(block.text)
        )
        cited = (_label(found) for text in said if share_in(text) >= ABOUT for found in CITED.finditer(text))
        about = [by_label[label] for label in cited if label in by_label]
    if about:
        return f"The result seems to be only in a picture: “{max(about, key=share_in)[:120]}”."
    return "No numbers for both arms were found for this outcome."


def _label(found: re.Match[str]) -> tuple[str, str]:
    return found["kind"].casefold(), found["number"]
