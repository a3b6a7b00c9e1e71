"""The job that reads added documents, and then has the table reader propose numbers."""

import logging
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from django.utils import timezone

from extraction.models import Article, Outcome, Proposal
from extraction.numbers.extracting import extract
from extraction.numbers.results import Extraction, Question, Result, Values
from extraction.results.figures import sourced, stored
from extraction.results.standing import results
from extraction.studies.articles import name_after
from extraction.studies.listing import Source, trials
from llm.errors import Halted
from screening.documents.document import Document
from screening.documents.reading import Unreadable
from screening.jobs.outages import cause_of
from screening.jobs.running import Claim
from screening.texts.reading import read_stored

if TYPE_CHECKING:
    from llm.client import Client

logger = logging.getLogger(__name__)

DOCUMENTS_FOR_TYPE = 5


def read_documents(claim: Claim) -> None:
    project = claim.project
    articles = list(project.articles.filter(characters=None, cause=""))
    for done, article in enumerate(articles):
        claim.report(done, len(articles))
        _read(article)
        if claim.turn_is_over:
            return claim.come_back()
    studies = trials(project)
    outcomes = project.outcomes.filter(hidden=False).exclude(asked_at=None).order_by("-asked_at")
    for outcome in outcomes.filter(guessed=True, entries=None):
        _infer_type(outcome, [source for result in results(outcome, studies) for source in result.unread])
    found = [result for outcome in outcomes for result in results(outcome, studies)]
    unread = [(result.outcome, source) for result in found for source in result.unread]
    total = sum(len(result.trial.to_read) for result in found)
    for done, (outcome, source) in enumerate(unread, total - len(unread)):
        claim.report(done, total)
        proposal = Proposal(outcome=outcome, document=source.digest, digest=outcome.digest)
        answer(proposal, source.document)
        proposal.save()
        if claim.turn_is_over:
            return claim.come_back()
    return None


def answer(proposal: Proposal, document: Document, client: "Client | None" = None) -> Extraction:
    """Fills the proposal in, and does not save it. Raises Halted."""
    found = _extracted(document, proposal.outcome.question, client)

    def traced(values: Values) -> dict[str, object]:
        return stored({name: sourced(value, proposal.document, document) for name, value in values.items()})

    result = found.result
    proposal.status, proposal.reason, proposal.values = result.status, result.reason, traced(result.values)
    proposal.alternatives = [(each.label, traced(each.values)) for each in result.alternatives]
    proposal.answered_at = timezone.now()
    return found


def _extracted(document: Document, question: Question, client: "Client | None" = None) -> Extraction:
    try:
        return extract(document, question, client)
    except Halted:
        raise
    except Exception as error:  # One odd document must not hold up the other studies.
        if cause_of(error):
            raise
        logger.exception("Extraction failed on a document")
        return Extraction(Result("binary", reason="Reading this document failed. The site's log has the details."))


def _infer_type(outcome: Outcome, sources: list[Source]) -> None:
    """As most documents print it. Once a person has entered numbers, only a lead changes it."""
    question = replace(outcome.question, type="")
    found = [_extracted(each.document, question).result for each in sources[:DOCUMENTS_FOR_TYPE]]
    if types := [each.type for each in found if each.status != "missing"]:
        kind = Counter([*types, outcome.type]).most_common(1)[0][0]
        row = Outcome.objects.filter(pk=outcome.pk, edition=outcome.edition, guessed=True, entries=None)
        row.update(type=kind, guessed=False, edition=outcome.edition + (kind != outcome.type))


def _read(article: Article) -> None:
    row = Article.objects.filter(pk=article.pk)
    try:
        document, columns = read_stored(article.file)
    except Unreadable as error:
        row.update(cause=str(error))
    else:
        name_after(article, document)  # First, so that a page never shows it read and not yet named.
        row.update(**columns)
