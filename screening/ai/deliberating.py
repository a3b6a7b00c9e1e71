"""The panel's part of a run."""

import time
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

from llm import panel, panel_prompts, prompt
from llm.criteria import split_criteria
from llm.errors import Unscorable
from llm.panel_prompts import ROLES
from screening.ai.dispatch import Task, Unfinished
from screening.ai.identity import digest
from screening.ai.lines import Line
from screening.ai.plans import awaiting_panel, panel_spending
from screening.ai.storing import copy_of, known
from screening.models import Answer, Deliberation, Record, Run
from screening.pilot.sample import pilot_ids

CHUNK = 50
ADJOURNED = "The panel was interrupted. It goes on from there when the run does."


def waiting(run: Run) -> list[int]:
    answers = run.answers.filter(record__in=Record.objects.of(run.project))
    return awaiting_panel(answers, run.mode, set(pilot_ids(run.project)) if run.pilot_only else None)


def tasks(run: Run, lines: dict[str, Line], ids: list[int]) -> Iterator[Task]:
    criteria = prompt.Criteria(*run.criteria.texts)
    endpoints = [lines[role].endpoint for role in ROLES]
    agents = [(endpoint.base_url, endpoint.model) for endpoint in endpoints]
    listed = [criterion.text for criterion in split_criteria(criteria)]  # The screener's digest ignores line breaks.
    for start in range(0, len(ids), CHUNK):
        answers = run.answers.filter(pk__in=ids[start : start + CHUNK]).select_related("record", "deliberation")
        asked = {each: digest(each.digest, agents, listed, panel_prompts.VERSION) for each in answers.order_by("pk")}
        cache = known(Deliberation, asked.values())
        for answer, key in asked.items():
            if key in cache:
                yield Task(partial(copy_of, cache[key], answer_id=answer.pk), 0)
            else:
                cost = panel_spending(endpoints, criteria, 1, len(answer.record.title) + len(answer.record.abstract))[1]
                yield Task(partial(_ask, lines, criteria, answer, key), cost)


def _ask(lines: dict[str, Line], criteria: prompt.Criteria, answer: Answer, key: str) -> Deliberation:
    assert answer.probability is not None
    result = Deliberation(answer_id=answer.pk, digest=key, prompt_version=panel_prompts.VERSION)
    clients, record, began = {role: lines[role].client for role in ROLES}, answer.record, time.monotonic()
    earlier, halt = getattr(answer, "deliberation", None), None
    heard = [panel.Opinion(**each) for each in earlier.opinions] if earlier and earlier.digest == key else []
    try:
        said = panel.deliberate(clients, criteria, record.title, record.abstract, answer.probability, heard)
    except panel.Adjourned as error:
        result.cause, result.again, result.opinions, halt = ADJOURNED, True, [*map(asdict, error.opinions)], error.halt
        spent = [(opinion.role, opinion.input_tokens, opinion.output_tokens) for opinion in error.opinions]
    except Unscorable as error:
        result.cause, spent = str(error), [(ROLES[0], error.input_tokens, error.output_tokens)]
    else:
        result.include, result.rating, result.reason = said.include, said.rating, said.reason
        result.findings, result.opinions = [*map(asdict, said.findings)], [*map(asdict, said.opinions)]
        spent = [(opinion.role, opinion.input_tokens, opinion.output_tokens) for opinion in said.opinions]
    for role, tokens_in, tokens_out in spent:
        result.input_tokens += tokens_in
        result.output_tokens += tokens_out
        result.cost += lines[role].endpoint.cost(tokens_in, tokens_out)
    result.seconds = time.monotonic() - began
    if halt:
        raise Unfinished(result, halt)
    return result
