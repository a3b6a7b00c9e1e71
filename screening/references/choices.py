"""The words in which files write a decision."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

CHOICES = {
    word: choice
    for choice, words in {
        "include": "1,yes,y,true,include,included,relevant,eligible",
        "exclude": "0,no,n,false,exclude,excluded,irrelevant,not relevant,ineligible,not eligible",
        "maybe": "maybe,?,unsure,unclear,uncertain,conflict",
        "": ",-1,na,n/a,#n/a,nan,null,none,-,undecided,unread,unscreened,not seen,pending",
    }.items()
    for word in words.split(",")
}
_CHOICE = "included?|excluded?|maybe"
_WITH_REMARK = re.compile(rf"({_CHOICE}) ?[-–:;,(] ?(.+?)\)?", re.IGNORECASE | re.DOTALL)
# One cell with the votes of several reviewers.
_VOTES = re.compile(rf"(?:{_CHOICE})(?: ?[-–;,/|] ?(?:{_CHOICE}))+", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Brought:
    """`choice` is "include", "exclude" or "maybe"."""

    choice: str
    by: str = ""
    reason: str = ""
    note: str = ""


def plain_label(cell: str) -> str:
    """In lower case, and without what a spreadsheet adds to a 1 or a 0, as in "1.0" and "1.00E+00"."""
    return re.sub(r"^(-?[01])(?:[.,]0+)?(?:e[-+]?0+)?$", r"\1", cell.strip().lower())


def choice_in(value: str) -> str | None:
    """Blank for a record that is not decided, and None for what is no decision at all."""
    if _VOTES.fullmatch(value):
        return agreed(map(choice_in, re.findall(r"\w+", value)))
    if match := _WITH_REMARK.fullmatch(value):
        if match[2].lower() in ("no", "false"):  # "Include: no" is a form filled in, or else a reason.
            return None
        value = match[1]
    return CHOICES.get(plain_label(value)) if len(value) < 20 else None


def remark_in(value: str) -> str:
    """What follows the choice, as in "Excluded: wrong population"."""
    match = _WITH_REMARK.fullmatch(value)
    return match[2] if match and not _VOTES.fullmatch(value) else ""


def agreed(choices: Iterable[str | None]) -> str:
    made = {choice for choice in choices if choice}
    return "maybe" if len(made) > 1 else "".join(made)
