"""The job that asks an LLM about full texts. Each answer is stored as it comes, so a restart repeats none."""

import math
from collections.abc import Iterator
from dataclasses import asdict, astuple
from functools import partial

from django.db.models import QuerySet
from django.utils import timezone

from llm import full_text, prompt
from llm.errors import Halted, Unscorable
from screening.ai.dispatch import Task, dispatch
from screening.ai.lines import Line, lines
from screening.jobs.running import Claim, JobFailed
from screening.models import Assessment
from screening.texts.passages import passages
from screening.texts.plans import assessments

ANSWER_FIELDS = (
    "answered_at",
    "cause",
    "include",
    "findings",
    "share_read",
    "raw",
    "input_tokens",
    "output_tokens",
    "cost",
)


def assess_texts(claim: Claim) -> None:
    project = claim.project
    # The lead agreed to send those with other criteria.
    Assessment.objects.filter(text__project=project, answered_at=None).exclude(criteria=project.criteria).delete()
    waiting = assessments(project).filter(answered_at=None).order_by("pk")
    if first := waiting.first():
        try:
            with lines({"reader": first.agent}) as opened:
                _send(claim, opened["reader"], waiting, first)
        except Halted as error:
            raise JobFailed(str(error)) from None
        claim.come_back()


def _send(claim: Claim, line: Line, waiting: QuerySet[Assessment], first: Assessment) -> None:
    total = assessments(claim.project).count()

    def tasks() -> Iterator[Task]:
        for pk in [pk for pk, agent in waiting.values_list("pk", "agent") if agent == first.agent]:
            if assessment := waiting.select_related("text__record", "criteria").filter(pk=pk).first():
                yield Task(partial(_ask, line, assessment), 0)

    def slots() -> int:
        line.share_pace()
        claim.report(total - (left := waiting.count()), total)
        return line.slots if left and not claim.turn_is_over else 0

    for replies in dispatch(tasks(), slots, math.inf):
        for reply in replies:
            waiting.filter(pk=reply.pk).update(**{name: getattr(reply, name) for name in ANSWER_FIELDS})


def _ask(line: Line, assessment: Assessment) -> Assessment:
    text, criteria = assessment.text, prompt.Criteria(*assessment.criteria.texts)
    parts = passages(text.document)
    said: full_text.Reading | Unscorable
    try:
        said = full_text.assess(line.client, criteria, text.title or str(text.record), [each.text for each in parts])
    except Unscorable as error:
        said, assessment.cause = error, str(error)
    else:
        assessment.include, assessment.share_read = said.include, said.share_read
        assessment.findings = [
            asdict(each.finding)
            | {
                "places": []
                if each.passage is None
                else [*map(astuple, parts[each.passage].places(each.finding.quote))]
            }
            for each in said.findings
        ]
    assessment.answered_at, assessment.raw = timezone.now(), said.raw
    assessment.input_tokens += said.input_tokens
    assessment.output_tokens += said.output_tokens
    assessment.cost += line.endpoint.cost(said.input_tokens, said.output_tokens)
    return assessment
