"""A server's text, made fit to keep."""


def storable(text: str) -> str:
    """JSON can spell half a character, or a NUL, which no database stores."""
    return text.encode(errors="replace").decode().replace("\0", "")
