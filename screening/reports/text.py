"""Anyone's words, made fit to print."""

import unicodedata


def one_line(text: str) -> str:
    """Without the characters that steer a terminal, reverse what follows them, or cannot stand in XML."""
    shown = (
        letter for letter in " ".join(text.split()) if unicodedata.category(letter) not in ("Cc", "Cf", "Cs", "Cn")
    )
    return "".join(shown)
