"""The job that has an LLM read first. Each answer is stored as it comes, so a restart repeats none."""

import math
from collections.abc import Iterator
from functools import partial

from extraction.models import Proposal
from extraction.numbers.asking import UNANSWERED
from extraction.runs.plans import waiting
from extraction.runs.reading import answer
from extraction.studies.listing import Source, trials
from llm.errors import Halted
from screening.ai.dispatch import Task, dispatch
from screening.ai.lines import Line, lines
from screening.documents.document import Document
from screening.jobs.running import Claim, JobFailed

ANSWER_FIELDS = "answered_at cause status reason values alternatives raw input_tokens output_tokens cost".split()  # noqa: SIM905


def propose(claim: Claim) -> None:
    project = claim.project
    sources = {each.digest: each for trial in trials(project) for each in trial.to_read}
    for each in waiting(project).select_related("outcome"):
        # The lead agreed to another question, or while the study was included.
        if (
            project.archived
            or each.outcome.hidden
            or each.digest != each.outcome.digest
            or each.document not in sources
        ):
            each.delete()
    if first := waiting(project).first():
        try:
            with lines({"reader": first.agent or {}}) as opened:
                _send(claim, opened["reader"], sources, first)
        except Halted as error:
            raise JobFailed(str(error)) from None
        claim.come_back()


def _send(claim: Claim, line: Line, sources: dict[str, Source], first: Proposal) -> None:
    left = waiting(claim.project)
    total = Proposal.objects.filter(outcome__project=claim.project, agent__isnull=False).count()

    def tasks() -> Iterator[Task]:
        for pk in left.values_list("pk", flat=True):
            each = left.select_related("outcome").filter(pk=pk, outcome__hidden=False).first()
            if each and each.agent == first.agent and each.digest == each.outcome.digest and each.document in sources:
                yield Task(partial(_ask, line, each, sources[each.document].document), 0)

    def slots() -> int:
        line.share_pace()
        claim.report(total - (count := left.count()), total)
        # The job's row goes when the project is deleted.
        closed = not claim.row.filter(project__archived=False).exists()
        return line.slots if count and not (closed or claim.turn_is_over) else 0

    for replies in dispatch(tasks(), slots, math.inf):
        for reply in replies:
            left.filter(pk=reply.pk).update(**{name: getattr(reply, name) for name in ANSWER_FIELDS})


def _ask(line: Line, proposal: Proposal, document: Document) -> Proposal:
    found = answer(proposal, document, line.client)
    if UNANSWERED in proposal.reason:
        proposal.cause = proposal.reason[proposal.reason.index(UNANSWERED) :]
    proposal.raw = "\n".join(found.raw)
    proposal.input_tokens, proposal.output_tokens = found.input_tokens, found.output_tokens
    proposal.cost = line.endpoint.cost(found.input_tokens, found.output_tokens)
    return proposal
