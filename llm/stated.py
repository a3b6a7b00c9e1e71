"""P(include) from an answer that states it, for servers that give no log-probabilities."""

import re

DECORATION = r"[\s*_`\"'{}]*+"
ABOUT = r"(?:(?:about|approximately|[~≈<>])\s*+)?"
# Not the start of a range, a ratio or an exponent.
NUMBER = (
    r"(?P<number>\d{1,3}+(?:[.,]\d++)?+|\.\d++)\s*+(?P<percent>%|percent)?+(?!\s*(?:[-–/]|to|in|out of|e-?)\s*\d|\d)"
)
STATED = re.compile(
    rf"probability(?P<named> of inclusion)?{DECORATION}(?:[:=]|is){DECORATION}{ABOUT}{NUMBER}",
    re.I,
)
BARE = re.compile(rf"{DECORATION}{ABOUT}{NUMBER}\.?{DECORATION}", re.I)

# Half of the smallest step that is asked for. It keeps the log-odds of 0% and 100% finite, and near their neighbours'.
MARGIN = 0.005


def read(answer: str) -> float | None:
    """None unless the answer states one probability, beyond doubt."""
    bare = BARE.fullmatch(answer)
    # Beside the word Exclude, a probability that does not say what it is of may be that of exclusion.
    stated = (match for match in STATED.finditer(answer) if match["named"] or "exclu" not in answer.lower())
    values = {_value(match) for match in ([bare] if bare else stated)}
    value = values.pop() if len(values) == 1 else None
    return None if value is None else min(max(value, MARGIN), 1 - MARGIN)


def _value(match: re.Match[str]) -> float | None:
    number = float(match["number"].replace(",", "."))
    # With no sign, 1 is either certainty or one per cent.
    if number > 100 or (match["number"] == "1" and not match["percent"]):
        return None
    return number / 100 if match["percent"] or number > 1 else number
