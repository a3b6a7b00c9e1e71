"""What a person types into a field: a number, or a percentage, SE or CI to work one out from."""

import re

from extraction.numbers import arithmetic
from extraction.numbers.printed import Number
from extraction.numbers.results import Value

TYPOGRAPHY = str.maketrans("−–—·\u00a0\u2009\u202f", "---.   ")
PLAIN = re.compile(r"[-+]?(?:[0-9]{1,12}(?:[.,][0-9]{1,12})?|\.[0-9]{1,12})")
GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:[, ][0-9]{3}){1,3}(?:\.[0-9]{1,12})?")
EITHER = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")  # Thousands, or three decimals.
SE = re.compile(r"SEM?[ :=]*(.+)", re.I)
CI = re.compile(r"(?:([5-9][0-9](?:\.[0-9]{1,3})?) ?% ?)?CI[ :=]*(.+?) to (.+)", re.I)


def value_of(text: str, part: str, size: float | None) -> Value:
    """`size` is that of the same arm. Raises ValueError, in words for the person."""
    text = text.translate(TYPOGRAPHY).strip()
    if part == "events" and text.endswith("%"):
        return arithmetic.count_from_percent(_number(text[:-1]), _size(size))
    if part == "sd" and (found := SE.fullmatch(text)):
        return arithmetic.sd_from_se(_number(found[1]), _size(size))
    if part == "sd" and (found := CI.fullmatch(text)):
        return arithmetic.sd_from_ci(_number(found[2]), _number(found[3]), _size(size), float(found[1] or 95))
    count = part in ("events", "n")
    number = _number(text, count)
    if count and not number.is_count:
        raise ValueError(f"“{text}” is not a whole number of people.")
    return Value(number.value)


def _number(text: str, count: bool = False) -> Number:
    text = text.strip()
    if EITHER.fullmatch(text) and not count:
        raise ValueError(f"“{text}” could hold thousands or decimals. Write it with a point, or with no mark.")
    if GROUPED.fullmatch(text):
        digits = re.sub("[, ]", "", text)
    elif PLAIN.fullmatch(text):
        digits = text.replace(",", ".")
    else:
        raise ValueError(f"“{text}” is not a number.")
    return Number(float(digits), len(digits.partition(".")[2]))


def _size(size: float | None) -> Number:
    if not size or size < 2:
        raise ValueError("Working this out needs the arm's size, of 2 or more.")
    return Number(size)
