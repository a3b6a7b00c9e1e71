"""What a full text says about each criterion. The model supplies quotes, and code holds it to them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from llm import full_text_prompt as asked
from llm import probe, structured
from llm.client import Client
from llm.dialect import json_options
from llm.errors import Unscorable
from llm.failures import without_key
from llm.findings import Criterion, Finding, split_criteria
from llm.panel_prompts import LONGEST_QUOTE, REMINDER, SECOND_TRY, most_tokens
from llm.prompt import Criteria
from llm.quotes import find_quote
from llm.replies import Completion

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
    reader = _Reader(client, criteria, split_criteria(criteria), title, passages)
    spans = [span for span in _spans(passages) if span[1] < span[2]]
    try:
        answers = [each for part in _parts(spans) for each in reader.read(part)]
    except Unscorable as error:
        raise Unscorable(str(error), error.raw or reader.raw, *reader.spent) from None
    if not answers:
        raise Unscorable("The file holds no text.")
    # Where parts disagree, the doubt goes in the report's favour.
    findings = [
        min(said, key=lambda each: (not each.finding.quote, each.finding.excludes))
        for said in zip(*answers, strict=True)
    ]
    return Reading(findings, _length(spans) / sum(map(len, passages)), reader.raw, *reader.spent)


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
    client: Client
    criteria: Criteria
    listed: list[Criterion]
    title: str
    passages: Sequence[str]
    completions: list[Completion] = field(default_factory=list)

    @property
    def spent(self) -> tuple[int, int]:
        return sum(each.spent[0] for each in self.completions), sum(each.spent[1] for each in self.completions)

    @property
    def raw(self) -> str:
        messages = [each.choices[0].message for each in self.completions]
        return without_key("\n".join(each.refusal or each.answer for each in messages), self.client.key)[:100_000]

    def read(self, part: list[Span]) -> list[list[Located]]:
        """One list of findings for each request that the part takes."""
        try:
            said = self._ask(part)
        except Unscorable as error:
            if "too long" not in str(error) or _length(part) <= SHORTEST_PART:
                raise
            return [each for half in _halves(part) for each in self.read(half)]
        within = list(dict.fromkeys(at for at, _, _ in part))
        return [[self._checked(each, within, **said[str(number)]) for number, each in enumerate(self.listed, 1)]]

    def _ask(self, part: list[Span]) -> dict[str, Any]:
        lines: dict[int, str] = {}
        for at, start, end in part:
            lines[at] = lines.get(at, "") + self.passages[at][start:end]
        for reminder in (REMINDER, SECOND_TRY):
            choice = self._complete(list(lines.values()), reminder).choices[0]
            if not (cause := choice.fault(must_finish=True)):
                try:
                    return structured.read(choice.message.answer, asked.schema(self.listed))
                except ValueError:
                    cause = "It was not in the form asked for."
        raise Unscorable(f"The model gave no usable answer. {cause}")

    def _complete(self, lines: list[str], reminder: str) -> Completion:
        dialect, tokens = self.client.connection.dialect, most_tokens("assessor", self.listed)
        options = json_options(dialect, asked.schema(self.listed), tokens)
        completion = probe.blaming_the_record(
            self.client,
            self.criteria,
            lambda: self.client.complete(asked.messages(self.criteria, self.title, lines, reminder), options),
            lambda impatient: impatient.complete(asked.messages(self.criteria, probe.TITLE, [probe.ABSTRACT]), options),
        )
        self.completions.append(completion)
        return completion

    def _checked(self, criterion: Criterion, within: list[int], quote: str, answer: Any) -> Located:
        # The bound on its length may have ended it inside a word.
        whole = quote.rsplit(" ", 1)[0] if len(quote) >= LONGEST_QUOTE else quote
        for at in within if answer != "not reported" else []:
            if found := find_quote(whole, "", self.passages[at]):
                return Located(Finding(criterion.text, criterion.kind, answer, found), at)
        return Located(Finding(criterion.text, criterion.kind, "not reported", ""), None)
