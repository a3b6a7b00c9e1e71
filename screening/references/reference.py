"""What every reader gives and every writer takes."""

from dataclasses import dataclass, field

Fields = dict[str, list[str]]


@dataclass(slots=True)
class Reference:
    """One search hit: cleaned values to screen on, and the file's own `fields`, named as its `source` names them."""

    title: str = ""
    abstract: str = ""
    authors: list[str] = field(default_factory=list)
    year: int | None = None
    journal: str = ""
    doi: str = ""
    pmid: str = ""
    source: str = ""
    fields: Fields = field(default_factory=dict)


class AsRead(Reference):
    """One that is known to hold just what its fields give: it has gained nothing from a duplicate."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Problem:
    """A bad entry. It is left out unless `kept`, which means that it came in but may be incomplete."""

    place: str
    cause: str
    kept: bool = False

    def __str__(self) -> str:
        return f"{self.place} ({'kept' if self.kept else 'left out'}): {self.cause}"


@dataclass(slots=True)
class Entry:
    """A record as a parser found it, with the `flaw` that it noticed there, if any."""

    place: str
    fields: Fields
    flaw: str = ""
