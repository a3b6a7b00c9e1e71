"""The job that reads uploaded full texts and finds their records."""

import re
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models.fields.files import FieldFile

from screening.documents.document import Document
from screening.documents.matching import match
from screening.documents.reading import Unreadable, is_pdf, read
from screening.jobs.running import Claim
from screening.models import FullText, Member, Record
from screening.texts.files import attach, current_texts

NOT_A_WORD = re.compile(r"\W")

Candidate = tuple[int, str, str, str]  # A record's id, DOI, title and PubMed id.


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
    candidates = list(Record.objects.sought(claim.project).values_list("pk", "doi", "title", "pmid"))
    for text in texts.filter(state=FullText.State.READ, record=None).order_by("pk"):
        _match(text, candidates)


def read_stored(file: FieldFile) -> tuple[Document, dict[str, Any]]:
    """The document, and the columns that a row keeps of it. Raises Unreadable."""
    try:
        data = Path(file.path).read_bytes()
    except FileNotFoundError:
        raise Unreadable("The file is no longer in the site's data folder.") from None
    document = read(data)
    return document, {
        "is_pdf": is_pdf(data),
        "title": document.title,
        "doi": document.doi,
        "characters": sum(len(each) for _, _, each in document.texts()),
        "content": document.to_json(),
    }


def _read(text: FullText) -> None:
    row = FullText.objects.filter(pk=text.pk)
    try:
        _, columns = read_stored(text.file)
    except Unreadable as error:
        row.update(state=FullText.State.REFUSED, cause=str(error))
        text.file.delete(save=False)
        return
    with transaction.atomic():
        row.update(state=FullText.State.READ, **columns)
        if text.record:
            attach(_uploader(text), text, text.record.duplicate_of_id or text.record.pk, FullText.Match.PERSON)


def _match(text: FullText, candidates: list[Candidate]) -> None:
    record, how = _record_of(text, candidates)
    if record and not current_texts(text.project, [record]):
        attach(_uploader(text), text, record, how)
        return
    if record:
        cause = "Its record has a full text already."
    elif text.title or text.doi:
        cause = "Its DOI or title fits no record at full text, or more than one."
    else:
        cause = "It gives no DOI or title to go by."
    FullText.objects.filter(pk=text.pk, record=None).update(cause=cause)


def _record_of(text: FullText, candidates: list[Candidate]) -> tuple[int | None, FullText.Match]:
    doi = text.doi.casefold()
    if record := match(Document((), text.title, text.doi), (each[:3] for each in candidates)):
        by_doi = doi and any(pk == record and own.casefold() == doi for pk, own, _, _ in candidates)
        return record, FullText.Match.DOI if by_doi else FullText.Match.TITLE
    # A DOI's slash cannot stand in a file name, so people write something else for it.
    name = NOT_A_WORD.sub("_", Path(text.name).stem.casefold())
    named = [pk for pk, own, _, pmid in candidates if name and name in (NOT_A_WORD.sub("_", own.casefold()), pmid)]
    return named[0] if len(named) == 1 and not doi else None, FullText.Match.NAME


def _uploader(text: FullText) -> Member:
    """Who may have left the project since."""
    return Member(project=text.project, user=text.uploader)
