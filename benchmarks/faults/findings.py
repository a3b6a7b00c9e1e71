"""What a scenario saw."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Findings:
    struck: list[str] = field(default_factory=list)  # The proof that the fault came in the middle of work.
    broken: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def require(self, holds: object, otherwise: str) -> None:
        if not holds:
            self.broken.append(otherwise)

    def forbid(self, count: int, what: str) -> None:
        self.counts[what] += count
        self.require(not count, f"{count:d} {what}")
