"""Words, lists and dates, as a report prints them."""

import unicodedata
from collections.abc import Iterable
from datetime import date


def one_line(text: str) -> str:
    """Without the characters that steer a terminal, reverse what follows them, or cannot stand in XML."""
    shown = (
        letter for letter in " ".join(text.split()) if unicodedata.category(letter) not in ("Cc", "Cf", "Cs", "Cn")
    )
    return "".join(shown)


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def day(moment: date) -> str:
    return f"{moment.day} {moment:%B %Y}"


def were(count: int) -> str:
    return "was" if count == 1 else "were"
