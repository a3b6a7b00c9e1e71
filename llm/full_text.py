"""What a full text says about each criterion. The model supplies quotes, and code holds it to them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from llm import full_text_prompt as asked
from llm import probe
from llm.client import Client
from llm.criteria import Criterion, split_criteria
from llm.errors import TooLong, Unscorable, Unusable
from llm.findings import Finding, checked, finding_schemas
from llm.interview import Interview
from llm.panel_prompts import most_tokens
from llm.prompt import Criteria
from llm.structured import object_of

LONGEST_RAW = 100_000
SHORTEST_PART = 1_000  # Characters. A model that has no room for this has none for an article.


@dataclass(frozen=True)
class Located:
    finding: Finding
    passage: int | None  # The one that holds its quote.


@dataclass(frozen=True)
class Reading:
    findings: list[Located]
    share_read: float
    raw: str
    input_tokens: int
    output_tokens: int

    @property
    def include(self) -> bool:
        return not any(each.finding.excludes for each in self.findings)


def assess(client: Client, criteria: Criteria, title: str, passages: Sequence[str]) -> Reading:
    """Raises Unscorable, with all the tokens spent, or Halted. A text is sent in parts if the model needs that."""
    interview = Interview(client)
    reader = _Reader(interview, criteria, split_criteria(criteria), title, passages)
    spans = [span for span in _spans(passages) if span[1] < span[2]]
    try:
        answers = [each for part in _parts(spans) for each in reader.read(part)]
    except Unscorable as error:
        raise Unscorable(str(error), error.raw or reader.raw, *interview.spent) from None
    if not answers:
        raise Unscorable("The file holds no text.")
    # Where parts disagree, the doubt goes in the report's favour.
    findings = [
        min(said, key=lambda each: (not each.finding.quote, each.finding.excludes))
        for said in zip(*answers, strict=True)
    ]
    return Reading(findings, _length(spans) / sum(map(len, passages)), reader.raw, *interview.spent)


Span = tuple[int, int, int]  # A passage, and the characters of it from and to.


def _spans(passages: Sequence[str]) -> Iterator[Span]:
    """As much as may be sent, in pieces that fit any part."""
    room = asked.LONGEST_TEXT
    for at, passage in enumerate(passages):
        start, end = 0, min(len(passage), room)
        room -= end
        while end - start > SHORTEST_PART:
            stop = passage.rfind(" ", start + SHORTEST_PART // 2, start + SHORTEST_PART) + 1 or start + SHORTEST_PART
            yield at, start, stop
            start = stop
        yield at, start, end


def _parts(spans: list[Span]) -> list[list[Span]]:
    if _length(spans) <= asked.LONGEST_PART:
        return [spans] if spans else []
    return [part for half in _halves(spans) for part in _parts(half)]


def _halves(spans: list[Span]) -> tuple[list[Span], list[Span]]:
    return spans[: len(spans) // 2], spans[len(spans) // 2 :]


def _length(spans: list[Span]) -> int:
    return sum(end - start for _, start, end in spans)


@dataclass
class _Reader:
    interview: Interview
    criteria: Criteria
    listed: list[Criterion]
    title: str
    passages: Sequence[str]

    @property
    def raw(self) -> str:
        return "\n".join(self.interview.answers)[:LONGEST_RAW]

    def read(self, part: list[Span]) -> list[list[Located]]:
        """One list of findings for each request that the part takes."""
        lines: dict[int, str] = {}
        for at, start, end in part:
            lines[at] = lines.get(at, "") + self.passages[at][start:end]
        try:
            said = self.interview.ask(
                partial(asked.messages, self.criteria, self.title, list(lines.values())),
                control=asked.messages(self.criteria, probe.TITLE, [probe.ABSTRACT]),
                schema=object_of(**finding_schemas(self.listed)),
                tokens=most_tokens("assessor", self.listed),
            )
        except Unusable as error:
            raise Unscorable(f"The model gave no usable answer. {error}") from None
        except TooLong:
            if _length(part) <= SHORTEST_PART:
                raise
            return [each for half in _halves(part) for each in self.read(half)]
        return [[self._located(each, list(lines), said[str(number)]) for number, each in enumerate(self.listed, 1)]]

    def _located(self, criterion: Criterion, within: list[int], claim: dict[str, Any]) -> Located:
        for at in within:
            if (finding := checked(criterion, self.passages[at], **claim)).quote:
                return Located(finding, at)
        return Located(checked(criterion, **claim), None)
