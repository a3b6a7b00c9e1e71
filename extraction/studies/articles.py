"""Adding trials and documents directly."""

import re
from collections.abc import Sequence
from pathlib import Path

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet

from extraction.models import Article, Report
from extraction.outcomes.protocol import protocol_of
from extraction.studies.listing import Trial
from screening.documents.document import Document
from screening.jobs.requests import request_job
from screening.models import Job, Member
from screening.projects.changes import log
from screening.storage import digest_of
from screening.templatetags.figures import shortened
from screening.texts.files import accepted_name
from screening.validation import Refused

AUTHOR_AND_YEAR = re.compile(r"\D{2,60}(?:19|20)\d\d[a-z]?")
SAYS_NOTHING = re.compile(r"\d{4}|^(?:article|document|download|file|full.?text|main|paper|pasted text|pdf)\b", re.I)


def add_trial(member: Member, name: str, files: "Sequence[File[bytes]]") -> None:
    """With no name it takes the first file's, until `name_after` finds a better. Raises Refused."""
    report = Report(project=member.project, name=name or _stem(files[0].name or ""))
    stored = [_stored(member, file, member.project.articles.filter(report__hidden=False)) for file in files]
    with transaction.atomic():
        protocol_of(member.project)
        report.save()
        log(member, f"Added the trial {report} for extraction, without screening.")
        for article in stored:
            _attach(member, article, report)


def name_after(article: Article, document: Document) -> None:
    """A trial that only has this file's name takes its author and year, or its title if that name says nothing."""
    stem = _stem(article.name)
    better = document.cited or (shortened(document.title, 60) if SAYS_NOTHING.search(stem) else "")
    if better and not AUTHOR_AND_YEAR.fullmatch(stem):
        Report.objects.filter(pk=article.report_id, record=None, name=stem).update(name=better[:200])


def add_article(member: Member, trial: Trial, file: "File[bytes]") -> None:
    """Raises Refused."""
    article = _stored(member, file, member.project.articles.filter(report__in=trial.reports))
    with transaction.atomic():
        _attach(member, article, trial.report())
        log(member, f"Added the document {article} to {trial}.")


@transaction.atomic
def remove_article(member: Member, article: Article) -> None:
    """Numbers that people took from it keep their quotes."""
    log(member, f"Removed the document {article} from extraction.")
    Article.objects.filter(pk=article.pk).delete()
    request_job(member.project, Job.Kind.EXTRACT)  # It may have been the file that the others were stuck behind.
    transaction.on_commit(lambda: article.file.delete(save=False))


@transaction.atomic
def set_hidden(member: Member, report: Report, hidden: bool) -> None:
    if Report.objects.filter(pk=report.pk, hidden=not hidden).update(hidden=hidden):
        log(member, f"{'Set aside' if hidden else 'Brought back'} the trial {report}.")


@transaction.atomic
def set_apart(member: Member, report: Report, apart: bool) -> None:
    if Report.objects.filter(pk=report.pk, apart=not apart).update(apart=apart):
        log(member, f"{'Made' if apart else 'No longer made'} the trial {report} a study of its own.")


def _stem(name: str) -> str:
    return Path(name).stem[:200]


def _stored(member: Member, file: "File[bytes]", others: QuerySet[Article]) -> Article:
    name = accepted_name(file)
    digest = digest_of(file)
    if twin := others.defer("content").filter(digest=digest, cause="").first():
        raise Refused(f"{name} is the same as {twin}, which is here already.")
    article = Article(project=member.project, uploader=member.user, name=name, digest=digest)
    article.file.save(name, file, save=False)  # Outside a transaction, as a large file takes a while.
    return article


def _attach(member: Member, article: Article, report: Report) -> None:
    article.report = report
    article.save()
    request_job(member.project, Job.Kind.EXTRACT)
