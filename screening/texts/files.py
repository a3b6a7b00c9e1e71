"""Taking full texts in, and keeping each with its record."""

from collections.abc import Collection

from django.core.files import File
from django.db import transaction
from django.db.models import Q, QuerySet

from screening.documents.limits import MAX_BYTES
from screening.jobs.requests import request_job
from screening.models import Decision, FullText, Job, Member, Project, Record
from screening.projects.changes import log
from screening.queue.deciding import withdraw
from screening.queue.settling import KEPT
from screening.storage import digest_of
from screening.templatetags.figures import shortened
from screening.validation import Refused


def current_texts(project: Project, records: Collection[int] | None = None) -> dict[int, int]:
    """By record, the id of its full text."""
    texts = project.texts.filter(state=FullText.State.READ).exclude(record=None)
    if records is not None:
        texts = texts.filter(record__in=Record.objects.with_duplicates(records))
    return dict(texts.order_by("pk").values_list(KEPT, "pk"))


def text_of(project: Project, record: int) -> FullText | None:
    return project.texts.filter(pk=current_texts(project, [record]).get(record, 0)).first()


def named(record: int) -> str:
    """For a sentence."""
    return f"“{shortened(Record.objects.only('title').get(pk=record), 70)}”"


def loose(project: Project, *, stuck: bool) -> QuerySet[FullText]:
    """The files that need a person: those refused, those with no record, and those that a failed job left unread."""
    states = [FullText.State.REFUSED, *[FullText.State.WAITING] * stuck]
    return project.texts.defer("content").filter(Q(state__in=states) | Q(state=FullText.State.READ, record=None))


def accepted_name(file: "File[bytes]") -> str:
    """Raises Refused if it is too large."""
    name = (file.name or "")[:255]
    if file.size > MAX_BYTES:
        raise Refused(f"{name} is larger than the limit of {MAX_BYTES // 2**20} MB. Use the article alone.")
    return name


def receive(member: Member, file: "File[bytes]", record: int | None = None) -> FullText:
    """A job reads it, and finds its record if none is given. Raises Refused."""
    project, name = member.project, accepted_name(file)
    digest = digest_of(file)
    twins = project.texts.defer("content").filter(digest=digest).exclude(state=FullText.State.REFUSED)
    # Two records may share a file, such as a book of abstracts.
    if twin := (twins.filter(record=record) if record else twins).first():
        raise Refused(f"{name} is the same file as {twin}, which is here already.")
    text = FullText(project=project, uploader=member.user, name=name, digest=digest, record_id=record)
    text.match = FullText.Match.PERSON if record else ""
    text.file.save(name, file, save=False)  # Outside the transaction, as a large file takes a while.
    with transaction.atomic():
        text.save()
        request_job(project, Job.Kind.TEXTS)
    return text


@transaction.atomic
def attach(member: Member, text: FullText, record: int, match: FullText.Match) -> None:
    """A report that was marked as not retrieved is so no longer."""
    if FullText.objects.filter(pk=text.pk).update(record=record, match=match, cause=""):
        log(member, f"Matched {text} to {named(record)} {match.label}.")
        copies = Record.objects.with_duplicates([record])
        withdraw(member, Decision.objects.filter(record__in=copies, choice=Decision.Choice.UNRETRIEVED))


@transaction.atomic
def remove(member: Member, text: FullText) -> None:
    if text.state == FullText.State.READ:
        log(member, f"Removed the file {text}.")
    FullText.objects.filter(pk=text.pk).delete()
    request_job(member.project, Job.Kind.TEXTS)  # It may have been the file that the others were stuck behind.
    transaction.on_commit(lambda: text.file.delete(save=False))
