"""The counts of a PRISMA 2020 flow diagram, and the words of its boxes."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Line:
    """A count under its standard label, with the counts that it is the sum of."""

    label: str
    count: int
    parts: tuple[tuple[str, int], ...] = ()


@dataclass(frozen=True, kw_only=True)
class Flow:
    """Each stage's count is the sum of what left it, what awaits a decision in it, and the next stage's count.

    The totals are given, not summed, because a new report may belong to a study of the previous version.
    """

    sources: list[tuple[str, int]] = field(default_factory=list)
    duplicates: int = 0
    screened: int = 0
    excluded_by_people: int = 0
    excluded_by_automation: int = 0
    awaiting_screening: int = 0
    sought: int = 0
    not_retrieved: int = 0
    awaiting_retrieval: int = 0
    assessed: int = 0
    excluded_reports: list[tuple[str, int]] = field(default_factory=list)
    awaiting_assessment: int = 0
    other_reports: int = 0  # Found by other methods than the searches, and among the included.
    other_studies: int = 0
    included_reports: int = 0
    included_studies: int = 0
    updated: bool = False  # The review has a previous version.
    previous_reports: int = 0
    previous_studies: int = 0
    total_studies: int = 0
    total_reports: int = 0

    @property
    def identified(self) -> int:
        return sum(count for _, count in self.sources)

    def stages(self) -> list[tuple[Line, list[Line]]]:
        """Each stage before inclusion, with what did not pass it."""
        excluded = (("By people", self.excluded_by_people), ("By automation tools", self.excluded_by_automation))
        return [
            (
                _sum("Records identified from databases and registers", *self.sources),
                [_sum("Records removed before screening", ("Duplicate records removed", self.duplicates))],
            ),
            (
                Line("Records screened", self.screened),
                [_sum("Records excluded", *excluded), *_if_any("Records awaiting screening", self.awaiting_screening)],
            ),
            (
                Line("Reports sought for retrieval", self.sought),
                [
                    Line("Reports not retrieved", self.not_retrieved),
                    *_if_any("Reports awaiting retrieval", self.awaiting_retrieval),
                ],
            ),
            (
                Line("Reports assessed for eligibility", self.assessed),
                [
                    _sum("Reports excluded", *self.excluded_reports),
                    *_if_any("Reports awaiting assessment", self.awaiting_assessment),
                ],
            ),
        ]

    def others(self) -> list[Line]:
        return [
            *_if_any("Studies identified by other methods", self.other_studies),
            *_if_any("Reports identified by other methods", self.other_reports),
        ]

    def included(self) -> list[Line]:
        studies = "new included studies" if self.updated else "included studies"
        return [
            Line(f"{'New studies' if self.updated else 'Studies'} included in review", self.included_studies),
            Line(f"Reports of {studies}", self.included_reports),
        ]

    def previous(self) -> list[Line]:
        return [
            Line("Studies included in previous version of review", self.previous_studies),
            Line("Reports of studies included in previous version of review", self.previous_reports),
        ]

    def totals(self) -> list[Line]:
        return [
            Line("Total studies included in review", self.total_studies),
            Line("Reports of total included studies", self.total_reports),
        ]

    def rows(self) -> list[tuple[str, int]]:
        """Every count of the diagram in reading order, under a label that stands alone."""
        lines = [line for stage, left in self.stages() for line in (stage, *left)] + self.others() + self.included()
        if self.updated:
            lines = self.previous() + lines + self.totals()
        rows = []
        for line in lines:
            rows += [(line.label, line.count), *((f"{line.label}: {name}", count) for name, count in line.parts)]
        return rows


def _sum(label: str, *parts: tuple[str, int]) -> Line:
    return Line(label, sum(count for _, count in parts), parts)


def _if_any(label: str, count: int) -> list[Line]:
    return [Line(label, count)] if count else []
