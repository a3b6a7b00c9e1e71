"""Several agents decide on one record. They supply the evidence, and code holds them to it."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from llm import panel_prompts, probe, structured
from llm.client import Client
from llm.criteria import Criterion, split_criteria
from llm.errors import Halted, Unscorable, Unusable
from llm.findings import FAILING, Finding, Met, checked
from llm.interview import Interview
from llm.panel_prompts import Role, reported
from llm.prompt import Criteria
from llm.rating import Confidence, rate_panel

LONGEST_RAW = 10_000


@dataclass(frozen=True)
class Opinion:
    """An agent that would exclude without a quote from the record counts as including, with low confidence."""

    role: Role
    model: str
    include: bool
    confidence: Confidence
    argument: str
    input_tokens: int
    output_tokens: int
    raw: str


@dataclass(frozen=True)
class Deliberation:
    """`findings` are the assessor's as the arbiter left them: one of them excludes exactly if `include` is false."""

    include: bool
    rating: int
    findings: list[Finding]
    reason: str
    opinions: list[Opinion]


class Adjourned(Halted):
    """A `halt` after some agents had answered. Pass their `opinions` back as `heard`, to pay for them once."""

    def __init__(self, halt: Halted, opinions: list[Opinion]) -> None:
        super().__init__(str(halt))
        self.halt, self.opinions = halt, opinions


def deliberate(
    clients: Mapping[Role, Client],
    criteria: Criteria,
    title: str,
    abstract: str,
    screener_probability: float | None,
    heard: Sequence[Opinion] = (),
) -> Deliberation:
    """Raises Unscorable, with all the tokens spent, or Halted. A record that breaks a working server is Unscorable.

    The agents never see the screener's probability, which only bears on the rating.
    """
    earlier = {opinion.role: opinion for opinion in heard}
    interviews = {role: Interview(client) for role, client in clients.items()}
    sitting = _Sitting(interviews, criteria, split_criteria(criteria), title, abstract, earlier)
    if not sitting.listed:
        raise Halted("The panel needs a review question or criteria.")
    findings = sitting.assess()
    proposed = sitting.challenge()
    if sitting.opinions[0].include != sitting.opinions[1].include:
        upheld = sitting.arbitrate(_excluding(findings) | proposed)
        overruled = {number: replace(each, answer="not reported", quote="") for number, each in findings.items()}
        findings |= {number: overruled[number] for number in _excluding(findings)} | upheld
    reason = next((finding.as_reason for finding in _excluding(findings).values()), "")
    agents = [(opinion.include, opinion.confidence) for opinion in sitting.opinions]
    rating = rate_panel(not reason, screener_probability, agents)
    return Deliberation(not reason, rating, list(findings.values()), reason, sitting.opinions)


def _excluding(findings: dict[int, Finding]) -> dict[int, Finding]:
    return {number: finding for number, finding in findings.items() if finding.excludes}


@dataclass
class _Sitting:
    """One record before the panel. Findings are keyed by their criterion's number in the prompt."""

    interviews: dict[Role, Interview]
    criteria: Criteria
    listed: list[Criterion]
    title: str
    abstract: str
    heard: dict[Role, Opinion]
    opinions: list[Opinion] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)

    def assess(self) -> dict[int, Finding]:
        said = self._ask("assessor")
        claims = {number: said[str(number)] for number in range(1, len(self.listed) + 1)}
        findings = {number: self._checked(number, **claim) for number, claim in claims.items()}
        would_exclude = any(claims[number]["answer"] == FAILING[each.kind] for number, each in findings.items())
        self._note("assessor", said, would_exclude, findings)
        return findings

    def challenge(self) -> dict[int, Finding]:
        """The finding with which the challenger would exclude a record that the assessor includes, if it has one."""
        said = self._ask("challenger")
        holds = said["holds"] == "yes"
        if not self.opinions[0].include:
            self._note("challenger", said, not holds, {}, seconding=not holds)
            return {}
        grounds = self._grounds(said) if holds else {}
        self._note("challenger", said, holds, grounds)
        return grounds

    def arbitrate(self, proposed: dict[int, Finding]) -> dict[int, Finding]:
        """The finding that excludes the record, if any. The arbiter may rely on a quote that another agent gave."""
        said = self._ask("arbiter")
        would_exclude = said["decision"] == "exclude"
        named = {number: finding for number, finding in proposed.items() if str(number) == said["criterion"]}
        grounds = (self._grounds(said) or named) if would_exclude else {}
        self._note("arbiter", said, would_exclude, grounds)
        return grounds

    def _grounds(self, said: dict[str, Any]) -> dict[int, Finding]:
        if said["criterion"] == "none":
            return {}
        number = int(said["criterion"])
        return _excluding({number: self._checked(number, said["quote"], FAILING[self.listed[number - 1].kind])})

    def _checked(self, number: int, quote: str, answer: Met) -> Finding:
        return checked(self.listed[number - 1], self.title, self.abstract, quote=quote, answer=answer)

    def _note(
        self,
        role: Role,
        said: dict[str, Any],
        would_exclude: bool,
        findings: dict[int, Finding],
        seconding: bool = False,
    ) -> None:
        """`seconding` is agreeing with the assessor's exclusion, which has its quote already."""
        include = not (seconding or _excluding(findings))
        confidence: Confidence = "low" if include and would_exclude else said["confidence"]
        interview = self.interviews[role]
        if interview.completions:
            model = interview.completions[-1].model or interview.client.connection.model
            raw = interview.answers[-1][:LONGEST_RAW]
        else:
            model, raw = self.heard[role].model, self.heard[role].raw
        argument = said.get("argument", "").strip()
        self.opinions.append(Opinion(role, model, include, confidence, argument, *interview.spent, raw))
        self.answers += reported(role, include, findings, argument)

    def _ask(self, role: Role) -> dict[str, Any]:
        interview, schema = self.interviews[role], panel_prompts.schema(role, self.listed)
        with suppress(KeyError, ValueError):
            return structured.read(self.heard[role].raw, schema)
        try:
            return interview.ask(
                partial(panel_prompts.messages, role, self.criteria, self.title, self.abstract, self.answers),
                control=panel_prompts.messages(role, self.criteria, probe.TITLE, probe.ABSTRACT),
                schema=schema,
                tokens=panel_prompts.most_tokens(role, self.listed),
            )
        except Unscorable as error:
            raw = error.raw
            if isinstance(error, Unusable):
                finish = interview.completions[-1].choices[0].finish_reason
                raw = json.dumps({"answer": interview.answers[-1][:LONGEST_RAW], "finish": finish})
            tokens_in, tokens_out = map(sum, zip(*(each.spent for each in self.interviews.values()), strict=True))
            raise Unscorable(f"The {role} gave no usable answer. {error}", raw, tokens_in, tokens_out) from None
        except Halted as error:
            raise (Adjourned(error, self.opinions) if self.opinions else error) from None
