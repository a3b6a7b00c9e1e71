"""A study's document, as templates/extraction/paper.html needs it."""

import json
from collections.abc import Sequence
from typing import Any

from extraction.numbers.printed import numbers_in
from extraction.studies.listing import Trial
from screening.documents.document import Document, Place
from screening.documents.showing import shown


def paper(trial: Trial, wishes: Sequence[str], *, numbered: bool = False) -> dict[str, Any]:
    """The first that the study has of these digests, or else its first document. Empty if it has none."""
    sources = {each.digest: each for each in trial.sources}
    source = next((sources[each] for each in [*wishes, *sources] if each in sources), None)
    if source is None:
        return {}
    document = source.document
    numbers = json.dumps(_numbers(document), separators=(",", ":")) if numbered else ""
    return {"source": source, "document": document, "blocks": shown(document), "numbers": numbers}


def _numbers(document: Document) -> dict[str, list[tuple[int, int, str]]]:
    """By anchor: where each number starts and ends, and how it is written in a field."""
    return {
        Place(block, cell, 0, 0).anchor: found
        for block, cell, text in document.texts()
        if (found := [(one.place.start, one.place.end, str(one)) for one in numbers_in(text, block, cell) if one.place])
    }
