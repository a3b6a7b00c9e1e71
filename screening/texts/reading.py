"""The job that reads uploaded full texts and finds their records."""

from pathlib import Path

from django.db import transaction

from screening.documents.document import Document
from screening.documents.matching import match
from screening.documents.reading import Unreadable, is_pdf, read
from screening.jobs.running import Claim
from screening.models import FullText, Member, Record
from screening.texts.files import attach, current_texts


def read_texts(claim: Claim) -> None:
    texts = claim.project.texts.defer("content")
    waiting = list(texts.filter(state=FullText.State.WAITING).order_by("pk"))
    for done, text in enumerate(waiting):
        claim.report(done, len(waiting))
        _read(text)
        if claim.turn_is_over:
            claim.come_back()
            return
    # Earlier files too: their records may have reached full text since.
    candidates = list(Record.objects.sought(claim.project).values_list("pk", "doi", "title"))
    for text in texts.filter(state=FullText.State.READ, record=None).order_by("pk"):
        _match(text, candidates)


def _read(text: FullText) -> None:
    row = FullText.objects.filter(pk=text.pk)
    try:
        data = Path(text.file.path).read_bytes()
        document = read(data)
    except (Unreadable, FileNotFoundError) as error:
        cause = str(error) if isinstance(error, Unreadable) else "The file is no longer in the site's data folder."
        row.update(state=FullText.State.REFUSED, cause=cause)
        text.file.delete(save=False)
        return
    with transaction.atomic():
        row.update(
            state=FullText.State.READ,
            is_pdf=is_pdf(data),
            title=document.title,
            doi=document.doi,
            characters=sum(len(each) for _, _, each in document.texts()),
            content=document.to_json(),
        )
        if text.record:
            attach(_uploader(text), text, text.record.duplicate_of_id or text.record.pk, FullText.Match.PERSON)


def _match(text: FullText, candidates: list[tuple[int, str, str]]) -> None:
    record = match(Document((), text.title, text.doi), candidates)
    if record and not current_texts(text.project, [record]):
        by_doi = any(pk == record and doi and doi.casefold() == text.doi.casefold() for pk, doi, _ in candidates)
        attach(_uploader(text), text, record, FullText.Match.DOI if by_doi else FullText.Match.TITLE)
        return
    if record:
        cause = "Its record has a full text already."
    elif text.characters:
        cause = "No record at full text has just its DOI or title."
    else:
        cause = "It is a scan, with no DOI or title to read."
    FullText.objects.filter(pk=text.pk, record=None).update(cause=cause)


def _uploader(text: FullText) -> Member:
    """Who may have left the project since."""
    return Member(project=text.project, user=text.uploader)
