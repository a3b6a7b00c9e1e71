"""What a study reports for one outcome, and whether it can be used."""

import math
import unicodedata
from collections.abc import Hashable
from dataclasses import dataclass

PARTS = {"binary": ("events", "n"), "continuous": ("mean", "sd", "n")}
COLUMNS = {kind: tuple(f"{part}{group}" for group in (1, 2) for part in parts) for kind, parts in PARTS.items()}
LARGEST, SMALLEST_SD = 1e12, 1e-9

_TYPOGRAPHY = str.maketrans("‘’‐–—−", "''----", "\u200b\u00ad")
_PART_NAMES = {"events": "number of events", "mean": "mean", "sd": "SD", "n": "size"}
GROUP_NAMES = {1: "intervention", 2: "comparator"}


@dataclass(frozen=True)
class Study:
    """One comparison: group 1 had the intervention and group 2 the comparator. None or NaN is a missing number.

    Rows with one `identity` (by default, one name) are arms or reports of one study. Rows that give the same `arm`
    are reports of one comparison, and rows that give different ones are different arms even if their numbers agree.
    """

    name: str
    identity: Hashable = None
    subgroup: str = ""
    arm: str = ""
    events1: float | None = None
    mean1: float | None = None
    sd1: float | None = None
    n1: float | None = None
    events2: float | None = None
    mean2: float | None = None
    sd2: float | None = None
    n2: float | None = None
    confirmed: bool = True

    @property
    def key(self) -> Hashable:
        return plain(self.name) if self.identity is None else self.identity

    def group(self, number: int, kind: str) -> tuple[float, ...]:
        """A group's numbers in the order of PARTS, so its size comes last."""
        values = (getattr(self, f"{part}{number}") for part in PARTS[kind])
        return tuple(math.nan if value is None else float(value) for value in values)

    def numbers(self, kind: str) -> tuple[float, ...]:
        return self.group(1, kind) + self.group(2, kind)


@dataclass(frozen=True)
class LeftOut:
    study: Study
    cause: str


def plain(name: str) -> str:
    """The same however a name was typed. Signs stay, since "< 65" and "> 65" are different subgroups."""
    return " ".join(unicodedata.normalize("NFKC", name).translate(_TYPOGRAPHY).casefold().split()).rstrip(".")


def fault(study: Study, kind: str) -> str | None:
    """Why the numbers cannot be used."""
    if all(map(math.isnan, study.numbers(kind))):
        return "It has no numbers for this outcome."
    groups = {name: dict(zip(PARTS[kind], study.group(at, kind), strict=True)) for at, name in GROUP_NAMES.items()}
    missing = [
        f"the {name} group's {' and '.join(parts)}"
        for name, group in groups.items()
        if (parts := [_PART_NAMES[part] for part, value in group.items() if math.isnan(value)])
    ]
    if missing:
        return f"It lacks {', and '.join(missing)}."
    for name, group in groups.items():
        for part, value in group.items():
            if rule := _broken_rule(part, value, kind):
                return f"The {name} group's {_PART_NAMES[part]} is {value:.12g}, but must be {rule}."
        if group.get("events", 0) > group["n"]:
            return f"The {name} group has more events ({group['events']:,.0f}) than participants ({group['n']:,.0f})."
    return None


def _broken_rule(part: str, value: float, kind: str) -> str | None:
    if abs(value) > LARGEST:
        return "within a trillion of 0"
    if part == "sd" and value < SMALLEST_SD:
        return "above 0" if value <= 0 else "a billionth or more"
    least = 0 if part == "events" else 1 if kind == "binary" else 2
    if part in ("events", "n") and (value < least or not value.is_integer()):
        return f"a whole number, {least} or more"
    return None
