"""The job that asks an LLM about full texts. Each answer is stored as it comes, so a restart repeats none."""

from dataclasses import asdict, astuple
from functools import partial

from django.utils import timezone

from llm import full_text, prompt
from llm.errors import Unscorable
from screening.ai.dispatch import Task
from screening.ai.lines import Line
from screening.ai.sending import send
from screening.jobs.running import Claim
from screening.models import Assessment
from screening.texts.passages import passages
from screening.texts.plans import Plan, assessments, waiting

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
    waiting(project).exclude(criteria=project.criteria).delete()
    left = waiting(project).filter(criteria=project.criteria).select_related("text__record", "criteria")
    send(claim, left, assessments(project).count(), _task, ANSWER_FIELDS)


def _task(line: Line, assessment: Assessment) -> Task:
    plan = Plan(line.endpoint, {assessment.text_id: assessment.text.characters or 0}, assessment.criteria)
    return Task(partial(_ask, line, assessment), plan.cost)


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
