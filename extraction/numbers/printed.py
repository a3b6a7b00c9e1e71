"""Statistics as journals print them: 12/40 (30%), 3.8 ± 1.5, 0.77 (95% CI 0.60 to 0.94). Nothing is interpreted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from screening.documents.document import Place
from screening.documents.typography import RAISED

# Character for character, so that places hold.
PLAIN = str.maketrans(
    {chr(0xFEE0 + code): chr(code) for code in range(0x21, 0x7F)}  # Full-width forms.
    | dict.fromkeys("−–—―‐‑‒˗﹣", "-")
    | dict.fromkeys("\u00a0\u2002\u2003\u2009\u202f\n\t", " ")
    | dict.fromkeys(RAISED, "*")
    | dict.fromkeys("·∙⋅", ".")
)

SPELLED = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
SPELLED += ["thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
WORDS = {word: n for n, word in enumerate(SPELLED)} | {word: 10 * n for n, word in enumerate(TENS, 2)} | {"none": 0}
UNITS = "|".join(SPELLED[1:10])
HUNDREDS = rf"(?:a|{UNITS})[- ]hundred"
IN_WORDS = rf"\b(?:{HUNDREDS}[- ](?:and )?)?(?:{HUNDREDS}|(?:{'|'.join(TENS)})[- ](?:{UNITS})|{'|'.join(WORDS)})\b"

THOUSANDS = r"[1-9]\d{0,2}(?:[, ]\d{3}){1,3}(?!\d)"
WHOLE = rf"(?:{THOUSANDS}|\d{{1,12}})(?!\.?\d)"
DIGITS = rf"(?:{THOUSANDS}(?:\.\d{{1,12}})?|\d{{1,12}}(?:\.\d{{1,12}})?|\.\d{{1,12}})(?!\d)"
SIGNED = rf"(?:[-+] ?)?{DIGITS}"
DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d{1,2}(?!\d))")
APOSTROPHE = re.compile(r"(?<=\d)['’](?=\d{3}(?!\d))")  # For thousands.

FIRST = re.compile(
    rf"(?:(?<![\w%)\]])(?<![\d%)] )[-+] ?|(?<=vs)-|(?<![\w.^])(?<![^\W\d]-)){DIGITS}|{IN_WORDS}"
    r"|\bno(?= (?:patient|participant|subject|case|death))",
    re.I,
)
ANY = re.compile(rf"(?:(?<![\d%])- ?)?{DIGITS}|{IN_WORDS}", re.I)
NOT_A_RESULT = re.compile(
    r"(?:\b(?:p|p.?value|n|no\.?(?= ?=)|r|t|z|f|df) ?[=:]|[<>≤≥˂]=?"
    r"|\b(?:tables?|fig(?:ure)?s?\.?|groups?|grade|week|day|month)) ?$",
    re.I,
)
LEVEL = re.compile(r" ?% ?(?:CI|confidence)", re.I)

UNIT = r"(?: ?(?!(?:vs|versus|and|or|in|to|for|at|of|with|compared|groups?)\b)[^\W\d][\w/]{0,15}+){0,2}"
MARKS = r"[ *†‡§^#]{0,5}"
OPEN = rf"{UNIT}{MARKS}[(\[] ?"
CLOSE = r"(?= ?[)\];]|, (?!-?\d))"
NEXT = rf"{UNIT}{MARKS}(?:[)\]] ?)?[(\[,;]? ?"
INTERVAL = rf"(?P<low>{SIGNED}) ?%? ?(?:to|[-,;~]) ?(?P<high>{SIGNED}) ?%?"
CONFIDENCE = r"\d\d(?:\.\d{1,3})? ?%"
INTERVAL_NAME = (
    rf"(?:{CONFIDENCE} ?)?(?:CI|confidence interval|IQR|interquartile range|range)"
    rf"(?: ?[(\[](?:CI|IQR)[)\]]| ?{CONFIDENCE})?"
)
TAILS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?: ?/ ?|{UNIT} (?:out )?of (?:the )?)(?P<size>{WHOLE})(?! ?%| ?[mk]?[gl]\b)",
        rf"{UNIT} ?(?:±|\+ ?/ ?-|(?<= )\+ ) ?(?:S[DE]M? )?(?P<spread>{DIGITS})(?: ?%)?",
        rf"{NEXT}{INTERVAL_NAME}[ ,:=(\[]{{0,4}}{INTERVAL}",
        rf"{NEXT}(?:± ?|(?:S\.?[DE]\.?M?|standard (?:deviation|error))[ ,:=]{{0,3}})(?P<spread>{DIGITS})",
        rf"{NEXT}n ?= ?(?P<count>{WHOLE}) ?/ ?(?P<size>{WHOLE})",
        rf"(?<=%){NEXT}n ?= ?(?P<bracketed>{WHOLE})",
        rf"{NEXT}n ?= ?(?P<size>{WHOLE})",
        rf"(?:{OPEN}| ?= ?|, )(?P<percent>{DIGITS}) ?%(?! ?(?:CI|conf|-|to ))",
        rf"{OPEN}% ?(?P<percent>{DIGITS})",
        rf"{OPEN}(?P<count>{WHOLE}) ?(?:/|of|out of) ?(?P<size>{WHOLE})",
        rf"{OPEN}(?P<count>{WHOLE}) (?:patient|participant|subject|case)s?{CLOSE}",
        rf"(?<=\d,\d{{3}}){OPEN}(?P<bracketed>{DIGITS}){CLOSE}",  # 7,512 (2,104) is not from 2 to 104.
        rf"{OPEN}{INTERVAL}{UNIT}{CLOSE}",
        rf"{OPEN}(?P<bracketed>{DIGITS}){CLOSE}",
    )
]
CLOSED = re.compile(r" ?[)\]]")
PERCENT_SIGN = re.compile(r" ?(?:%|per ?cent\b)")
SIZE = re.compile(
    rf"(?<![^\W\d])(?:[nN]|No\.?) ?[=:] ?({WHOLE})(?: ?(?:/|, |vs\.?) ?({WHOLE})(?= ?[)\]]))?"
    rf"|(?:\([nN] ?|(?<= )N (?=\d+$))({WHOLE})\)?|\(({WHOLE}) (?:patients|participants|subjects|cases)\)"
)


@dataclass(frozen=True, slots=True)
class Number:
    value: float
    decimals: int = 0
    place: Place | None = None
    parts: tuple["Number", ...] = ()  # Those that it is the sum of, if it is not printed itself.

    def __str__(self) -> str:
        return f"{self.value:.{self.decimals}f}"

    @property
    def is_count(self) -> bool:
        return self.value >= 0 and not self.decimals


@dataclass(frozen=True, slots=True)
class Printed:
    """A number and what is attached to it. A `bracketed` one may be a percentage or a spread."""

    first: Number
    text: str = ""
    is_percent: bool = False
    count: Number | None = None
    size: Number | None = None
    percent: Number | None = None
    spread: Number | None = None
    bracketed: Number | None = None
    low: Number | None = None
    high: Number | None = None
    trailing: Number | None = None  # A whole number at the end of its cell, which only a heading can explain.

    @property
    def start(self) -> int:
        return self.first.place.start if self.first.place else 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def shape(self) -> str:
        if self.spread or (self.bracketed and not self.is_percent):
            return "spread"
        if self.is_percent or self.percent or (self.size and self.first.is_count):
            return "share"
        return "interval" if self.low else "bare"


@lru_cache(maxsize=5_000)
def plain(text: str) -> str:
    text = text.translate(PLAIN)
    if not re.search(r"\d\.\d", text):
        # Beside 0,412, even 2,412 has three decimals.
        text = re.sub(r"(?<=\d),(?=\d)", ".", text) if re.search(r"\b0,\d{3}", text) else DECIMAL_COMMA.sub(".", text)
    return APOSTROPHE.sub(",", text)


def number(text: str, place: Place | None = None) -> Number:
    """`text` matches SIGNED or IN_WORDS."""
    if text[0].isalpha():
        value = 0
        for word in re.split("[- ]", text.casefold()):
            value = 100 * (value or 1) if word == "hundred" else value + WORDS.get(word, 0)
        return Number(value, 0, place)
    digits = re.sub("[, ]", "", text)
    return Number(float(digits) + 0.0, len(digits.partition(".")[2]), place)


def matched(match: re.Match[str], group: int | str, block: int, cell: int | None) -> Number:
    return number(match[group], Place(block, cell, *match.span(group)))


def statistics(text: str, block: int = 0, cell: int | None = None) -> Iterator[Printed]:
    text, position = plain(text), 0
    while first := FIRST.search(text, position):
        position = first.end()
        if NOT_A_RESULT.search(text, max(first.start() - 12, 0), first.start()) or LEVEL.match(text, position):
            continue
        sign = PERCENT_SIGN.match(text, position)
        position, parts = _attached(text, sign.end() if sign else position, block, cell)
        printed = Printed(matched(first, 0, block, cell), text[first.start() : position], bool(sign))
        yield replace(printed, **parts)  # type: ignore[arg-type]


def numbers_in(text: str, block: int, cell: int | None) -> list[Number]:
    """Every number, whatever it is."""
    return [matched(match, 0, block, cell) for match in ANY.finditer(plain(text))]


def stated_sizes(text: str, block: int, cell: int | None) -> list[Number]:
    """Each "n = 40", and both of "n = 40/38"."""
    found = SIZE.finditer(plain(text))
    return [matched(match, group, block, cell) for match in found for group in (1, 2, 3, 4) if match[group]]


def _attached(text: str, position: int, block: int, cell: int | None) -> tuple[int, dict[str, Number]]:
    parts: dict[str, Number] = {}
    while True:
        tails = (tail.match(text, position) for tail in TAILS if not parts.keys() & tail.groupindex)
        if not (match := next(filter(None, tails), None)):
            return position, parts
        parts |= {name: matched(match, name, block, cell) for name in match.groupdict()}
        closed = re.search(r"[(\[]", match[0]) and CLOSED.match(text, match.end())
        position = closed.end() if closed else match.end()
