"""BibTeX's fields as ordinary text. Databases write % and $ unescaped, so only commands are treated as LaTeX."""

import re
import unicodedata
from functools import lru_cache

from .reference import Fields

_COMMAND = re.compile(
    r"""\\(?:[`'^"~=.]|[cvuHkrdb](?![a-zA-Z]))\s?(?:\{\\?[a-zA-Z]\}|\\[ij]\b|[a-zA-Z])|\\[a-zA-Z]+|\\.|[{}]"""
)
_MATH = re.compile(r"(?<!\\)\$([<>=]|[a-zA-Z]|(?=[^$]{0,80}[\\^_])[^$\s](?:[^$]{0,80}[^$\s\\])?)\$")
_STYLE = re.compile(
    r"\\(?:text(?:it|bf|rm|sc|tt|sf|sl|normal|su(?:b|per)script)|math[a-z]{2,3}|emph|em|it|bf|rm|sc|url)"
)
_SYMBOLS = {"{": "", "}": "", r"\textless": "<", r"\textgreater": ">", r"\\": " ", r"\par": "\n"}


def readable(fields: Fields) -> Fields:
    plain = {name: [_text(value) for value in values] for name, values in fields.items() if name != "author"}
    plain["author"] = [_text(name) for value in fields.get("author", ()) for name in _authors(value)]
    plain["pages"] = [value.replace("--", "-") for value in plain.get("pages", ())]
    return plain


def _authors(value: str) -> list[str]:
    """Split at "and", except inside braces, which hold an organisation's name together."""
    names: list[str] = []
    depth = 0
    for part in re.split(r"\s(?:and|AND)\s", value):
        if depth > 0:
            names[-1] += f" and {part}"
        else:
            names.append(part)
        depth += part.count("{") - part.count("}")
    return [name.replace("~", " ") if "\\~" not in name else name for name in names if name.strip() != "others"]


def _text(value: str) -> str:
    if "\n" in value:
        value = "\n".join(" ".join(paragraph.split()) for paragraph in re.split(r"\n[ \t]*\n", value))
    if "$" in value:
        value = _MATH.sub(r"\1", value)
    if "\\" in value or "{" in value:
        value = _COMMAND.sub(lambda command: _symbol(command[0]), value)
    return value


@lru_cache(maxsize=4096)
def _symbol(command: str) -> str:
    if command in _SYMBOLS or _STYLE.fullmatch(command):
        return _SYMBOLS.get(command, "")
    from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-untyped]

    # A few commands print nothing, or fail, without their arguments. They stay as written, and nothing is lost.
    try:
        text: str = LatexNodes2Text().latex_to_text(command)
    except (ValueError, TypeError, LookupError, AttributeError):
        return command
    return unicodedata.normalize("NFC", text) if text and "%s" not in text else command * command[1:].isalpha()
