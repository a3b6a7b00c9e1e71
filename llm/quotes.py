"""Find a model's quote in the record. Free of the SDK."""

import re
import unicodedata

from llm.prompt import MARKUP

# Letters and digits. Anything shorter is in almost every record.
SHORTEST = 4

ELLIPSIS = re.compile(r"…|\.\s?\.\s?\.")
FIELD_NAME = re.compile(r"^\W*(?:title|abstract)\s*:", re.I)
# Case, accents, spaces, dashes and other punctuation may differ. Comparisons and decimal points may not.
SIGNIFICANT = re.compile(r"[^\W_]|[<>‹≤≥=%]|(?<=\d)[.,·](?=\d)")
SPELLINGS = str.maketrans({"‹": "<", "≤": "<=", "≥": ">=", "·": ".", ",": "."})


def find_quote(quote: str, *texts: str) -> str:
    """The record's own text for a quote, or blank. What an ellipsis left out is put back: it may be a "not"."""
    pieces = [squeezed for piece in ELLIPSIS.split(FIELD_NAME.sub("", quote)) if (squeezed := _squeezed(piece)[0])]
    if all(sum(map(str.isalnum, piece)) < SHORTEST for piece in pieces):
        return ""
    return next(filter(None, (_passage(pieces, text) for text in texts)), "")


def _passage(pieces: list[str], text: str) -> str:
    # The model saw the text with its markup replaced, character for character.
    squeezed, places = _squeezed(MARKUP.sub("‹", text))
    starts, end = [], 0
    for piece in pieces:
        start = squeezed.find(piece, end)
        while start >= 0 and (_mid_word(text, places[start]) or _mid_word(text, places[start + len(piece) - 1] + 1)):
            start = squeezed.find(piece, start + 1)
        if start < 0:
            return ""
        starts.append(start)
        end = start + len(piece)
    return text[places[starts[0]] : places[end - 1] + 1]


def _squeezed(text: str) -> tuple[str, list[int]]:
    """The characters that count, and where each stands in the text."""
    kept = [
        (character, match.start())
        for match in SIGNIFICANT.finditer(text)
        for character in unicodedata.normalize("NFKD", match[0]).casefold().translate(SPELLINGS)
        if not unicodedata.combining(character)
    ]
    return "".join(character for character, _ in kept), [place for _, place in kept]


def _mid_word(text: str, place: int) -> bool:
    """So that "male" is not found in "female". Scripts without letter case may be written without spaces."""
    around = text[max(place - 1, 0) : place + 1]
    return len(around) == 2 and all(each.isdigit() or each.lower() != each.upper() for each in around)
