"""The job that has an LLM read first. Each answer is stored as it comes, so a restart repeats none."""

from functools import partial

from extraction.models import Proposal
from extraction.numbers.asking import UNANSWERED
from extraction.runs.plans import Plan, waiting
from extraction.runs.reading import answer
from extraction.studies.listing import trials
from screening.ai.dispatch import Task
from screening.ai.lines import Line
from screening.ai.sending import send
from screening.documents.document import Document
from screening.jobs.running import Claim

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

    def task(line: Line, each: Proposal) -> Task | None:
        if each.digest != each.outcome.digest or not (source := sources.get(each.document)):
            return None
        plan = Plan(line.endpoint, {each.document: source.characters or 0}, each.outcome)
        return Task(partial(_ask, line, each, source.document), plan.cost)

    total = Proposal.objects.filter(outcome__project=project, agent__isnull=False).count()
    send(claim, waiting(project).filter(outcome__hidden=False).select_related("outcome"), total, task, ANSWER_FIELDS)


def _ask(line: Line, proposal: Proposal, document: Document) -> Proposal:
    found = answer(proposal, document, line.client)
    if UNANSWERED in proposal.reason:
        proposal.cause = proposal.reason[proposal.reason.index(UNANSWERED) :]
    proposal.raw = "\n".join(found.raw)
    proposal.input_tokens, proposal.output_tokens = found.input_tokens, found.output_tokens
    proposal.cost = line.endpoint.cost(found.input_tokens, found.output_tokens)
    return proposal
