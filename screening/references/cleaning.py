"""From what databases print to plain values. Cleaning a clean value changes nothing, so exports read back the same."""

import html.entities
import re
import unicodedata
from urllib.parse import unquote

_BLOCKS = "p|br|div|h[1-6]|li|ul|ol|tr|sec|title|abstract|abstracttext|list|list-item|para"
_INLINE = "a|b|i|u|em|strong|sub|sup|inf|sc|scp|span|font|small|tt|italic|bold|underline|ext-link|xref|uri|math"
# Only known names and real attributes make a tag, so that "p < 0.05" and "a<b and c>d" stay as they are.
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>"""
_BLOCK_TAG = re.compile(rf"</?(?:jats:|ce:)?(?:{_BLOCKS}){_ATTRIBUTES}", re.IGNORECASE)
_INLINE_TAG = re.compile(rf"</?(?:(?:jats|mml|ce):[\w-]+|{_INLINE}){_ATTRIBUTES}", re.IGNORECASE)
_EXPONENT = re.compile(r"(?<=\d)<(?:jats:)?sup>([-−+]?[0-9]+)</(?:jats:)?sup>", re.IGNORECASE)
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u202d\u202e\ufeff\ud800-\udfff]")
_PLACEHOLDER = re.compile(
    r"\W*+(?:n/?a|nan|null|none|not available|"
    r"(?:no (?:abstract|title|author names?|authors listed)|abstract (?:is )?(?:not |un))"
    r"(?: ?(?:is )?(?:available|provided|found))?(?: for this (?:article|item|record))?)?\W*",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"Copyright of .{1,300} is the property of .{1,900}|(?:Copyright (?:©|\(c\)|\d{4})|© ?\d{4}).{0,100}"
)
_DOI = re.compile(r"(?<![0-9])10\.[0-9]{4,9}(?:\.[0-9]+){0,9}/[^\s\"]+")
_YEAR = re.compile(r"(?<![0-9])(1[5-9][0-9]{2}|20[0-9]{2})(?:[01][0-9][0-3][0-9])?(?![0-9])")
_SIGNS = re.compile(r"([^\x00-\x7f\w]{30})([^\x00-\x7f\w]+)")
_INITIALS = re.compile(r"(?:[A-ZÀ-Þ]\.?[ -]?){1,4}|Jr\.?|Sr\.?")
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau"
_PLAIN = {
    **{0x3B1 + at: f" {name} " for at, name in enumerate(_GREEK.split())},
    **dict.fromkeys(range(0x300, 0x370)),
    **dict.fromkeys(map(ord, "™®©")),
    **str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}),
}
_WORD = re.compile(r"[^\W_]+")


def plain_text(text: str) -> str:
    """Text without markup, a paragraph to a line; nothing for a placeholder such as "NA"."""
    # Markup is often escaped once more by each tool that it passed through.
    for _ in range(4):
        before = text
        if not text.isprintable() or "  " in text:
            lines = text.split("\n")
            if "  " in text or not all(map(str.isprintable, lines)):
                lines = [" ".join(line.split()) for line in _CONTROL.sub("", text).splitlines()]
            text = "\n".join(filter(None, map(str.strip, lines)))
        if "&" in text:
            text = _ENTITY.sub(_character, text)
        if "<" in text:
            # 10<sup>9</sup> must not become 109.
            text = _EXPONENT.sub(lambda power: power[1].translate(_RAISED), text)
            text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", text))
        if text == before:
            break
    return "" if len(text) < 60 and _PLACEHOLDER.fullmatch(text) else composed(text.strip())


def composed(text: str) -> str:
    """In Unicode's composed form. Accents piled higher than any script has them go, as sorting those is quadratic."""
    return text if text.isascii() else unicodedata.normalize("NFC", _SIGNS.sub(_unpiled, text))


def _unpiled(run: re.Match[str]) -> str:
    return run[1] + "".join(sign for sign in run[2] if not unicodedata.category(sign).startswith("M"))


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    return html.unescape(f"&{name};") if name[0] == "#" else html.entities.html5.get(f"{name};", f"&{name};")


def one_line(text: str) -> str:
    return plain_text(text).replace("\n", " ")


def words_in(text: str) -> list[str]:
    """For comparing titles and names: without case, accents or punctuation, and with Greek letters spelled out."""
    text = text.casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.translate(_PLAIN)).translate(_PLAIN)
    return _WORD.findall(text.replace("&", " and "))


def abstract_of(values: list[str]) -> str:
    """Every section and language once, without the copyright notices that some databases list as further abstracts."""
    parts = dict.fromkeys(filter(None, map(plain_text, values)))
    return "\n".join(line for part in parts for line in part.split("\n") if not _NOTICE.fullmatch(line))


def doi_in(text: str) -> str:
    match = _DOI.search(unquote(text) if "%" in text else text)
    if not match:
        return ""
    doi = match[0]
    if "http" in text[: match.start()]:
        doi = re.split(r"[?&]", doi)[0]
    doi = re.split(r"\[doi\]|[;,|](?=10\.[0-9]{4}|http)", doi)[0].rstrip(".,;")
    # Brackets belong to many DOIs, but only in pairs.
    for opening, closing in ("()", "[]", "{}"):
        if doi.endswith(closing) and doi.count(closing) > doi.count(opening):
            doi = doi.rstrip(closing + ".,;")
    return "" if doi.endswith("/") and doi.count("/") == 1 else doi


def year_in(text: str) -> int | None:
    match = _YEAR.search(text)
    return int(match[1]) if match else None


def names_in(text: str) -> list[str]:
    """The authors in a field that usually holds one, split only where there is no doubt."""
    names = []
    for part in plain_text(text).replace("\n", ";").split(";"):
        several = " and " in part and all(name.count(",") == 1 for name in part.split(" and "))
        for name in part.split(" and ") if several else (part,):
            if (name := name.strip(", ")) and not _PLACEHOLDER.fullmatch(name):
                names.append(name)
    return names


def names_in_cell(text: str) -> list[str]:
    """The authors in a cell that lists them all, with whatever separator the database likes."""
    if ";" in text or "\n" in text:
        return names_in(text)
    if parts := next((text.split(mark) for mark in ("//", "|", " and ") if mark in text), None):
        return [name for part in parts for name in _split_at_commas(part)]
    return _split_at_commas(text)


def _split_at_commas(text: str) -> list[str]:
    parts = [part for part in map(str.strip, plain_text(text).split(",")) if part]
    surnames, forenames = parts[::2], parts[1::2]
    # "Li, Wei, Berg, A." has commas inside names too; "Li W, Berg A" and "Wei Li, Ann Berg" only between them.
    inverted = any(" " not in surname for surname in surnames) or all(map(_INITIALS.fullmatch, forenames))
    if len(parts) == 2 and not _INITIALS.fullmatch(parts[0].rpartition(" ")[2]):
        inverted = inverted or " " not in parts[1] or parts[1].endswith(".")
    if inverted and len(surnames) == len(forenames):
        return [f"{surname}, {forename}" for surname, forename in zip(surnames, forenames, strict=True)]
    return parts
