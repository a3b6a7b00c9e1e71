"""One version of the criteria, prompt and model, held against people's decisions on the pilot's records."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from calibration.error_model import NAMES
from llm.findings import Finding
from screening.models import Answer, Deliberation, Run, Status


@dataclass(frozen=True)
class Case:
    """One record, with what the agents and people made of it."""

    answer: Answer
    deliberation: Deliberation | None

    def without_panel(self) -> "Case":
        return Case(self.answer, None)

    @property
    def replies(self) -> list[Answer | Deliberation]:
        return [self.answer, self.deliberation] if self.deliberation else [self.answer]

    @property
    def rating(self) -> int | None:
        """None if the record could not be judged."""
        return self.replies[-1].rating

    @property
    def rating_name(self) -> str:
        return "" if self.rating is None else NAMES[self.rating]

    @property
    def includes(self) -> bool:
        return bool(self.deliberation.include) if self.deliberation else (self.answer.probability or 0) >= 0.5

    @property
    def compared(self) -> bool:
        return self.rating is not None and self.answer.record.status in (Status.INCLUDE, Status.EXCLUDE)

    @property
    def disagrees(self) -> bool:
        return self.compared and self.includes != (self.answer.record.status == Status.INCLUDE)

    @property
    def findings(self) -> list[Finding]:
        return [Finding(**each) for each in self.deliberation.findings] if self.deliberation else []

    @property
    def met(self) -> list[Finding]:
        """What the panel included it on."""
        return [each for each in self.findings if self.includes and each.kind == "inclusion" and each.quote]

    @property
    def grounds(self) -> list[Finding]:
        """What the panel excluded it on, or else what it found no word on and so let pass."""
        if not self.includes:
            return [finding for finding in self.findings if finding.excludes]
        return [finding for finding in self.findings if finding.kind == "inclusion" and not finding.quote]


@dataclass(frozen=True)
class Version:
    run: Run
    cases: list[Case]

    @property
    def panel(self) -> list[str]:
        """The models and prompts of the agents that sat."""
        sat = [case.deliberation for case in self.cases if case.deliberation]
        return sorted({f"{opinion['model']}, {each.prompt_version}" for each in sat for opinion in each.opinions})

    @property
    def compared(self) -> int:
        return sum(case.compared for case in self.cases)

    @property
    def included(self) -> int:
        """By people, of those compared."""
        return sum(case.compared and case.answer.record.status == Status.INCLUDE for case in self.cases)

    @property
    def excluded(self) -> int:
        return self.compared - self.included

    @cached_property
    def missed(self) -> list[Case]:
        return [case for case in self.cases if case.disagrees and not case.includes]

    @cached_property
    def extra(self) -> list[Case]:
        return [case for case in self.cases if case.disagrees and case.includes]

    @property
    def doubtful(self) -> int:
        return sum(is_doubtful(case, self.run.project.ratings_read) for case in self.cases)

    @property
    def causes(self) -> list[tuple[str, int, int]]:
        """Each criterion, with the includes that it lost and the excludes that passed for want of a word on it."""
        lost, passed = (_blamed(cases) for cases in (self.missed, self.extra))
        return [(criterion, lost[criterion], passed[criterion]) for criterion, _ in (lost + passed).most_common()]


def version_of(run: Run, pilot: list[int]) -> Version:
    answers = run.answers.select_related("record__decision", "deliberation").defer("record__words", "record__fields")
    chunks = (answers.filter(record__in=pilot[start : start + 500]) for start in range(0, len(pilot), 500))
    return Version(run, [Case(answer, getattr(answer, "deliberation", None)) for chunk in chunks for answer in chunk])


def is_doubtful(case: Case, ratings_read: int) -> bool:
    return case.rating is None or case.rating < ratings_read


def _blamed(cases: list[Case]) -> Counter[str]:
    return Counter(finding.criterion for case in cases for finding in case.grounds)
