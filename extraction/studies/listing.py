"""A project's studies as they stand now: those included at full text, and the trials that were added directly."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from string import ascii_lowercase

from extraction.models import Article, Report
from screening.ai.identity import digest
from screening.documents.document import Block, Document
from screening.documents.matching import match
from screening.duplicates.groups import groups
from screening.models import FullText, Project, Record, Status
from screening.texts.files import current_texts
from screening.texts.studies import included_studies


@dataclass(frozen=True)
class Source:
    """A document of a study: a full text, an article that was added here, or a record's abstract."""

    name: str
    digest: str
    characters: int
    row: FullText | Article | Record

    @property
    def document(self) -> Document:
        if isinstance(self.row, Record):
            blocks = Block("heading", "Abstract"), Block("paragraph", self.row.abstract, "Abstract")
            return Document(blocks, self.row.title)
        # Not through the row, which would then keep it in memory.
        content = type(self.row).objects.filter(pk=self.row.pk).values_list("content", flat=True).first()
        return Document.from_json(content) if content else Document(())

    @property
    def file_view(self) -> str:
        return {FullText: "text-file", Article: "article-file"}.get(type(self.row), "")


@dataclass
class Trial:
    """One study, with everything that is known to report it."""

    project: Project
    records: list[Record] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)
    texts: list[FullText] = field(default_factory=list)
    articles: list[Article] = field(default_factory=list)
    letter: str = ""  # Tells it from others of the same author and year.

    def __str__(self) -> str:
        first = self.records[0].pk if self.records else None
        names = [each.name for each in self.reports if each.record_id == first]
        return next(filter(None, names), cited(self.records[0]) if self.records else "Unnamed") + self.letter

    @property
    def keys(self) -> list[str]:
        """Any of them finds it, so that an address outlasts a merge."""
        reports = (f"r{each.record_id}" if each.record_id else f"t{each.pk}" for each in self.reports)
        return [*(f"r{each.pk}" for each in self.records), *reports]

    @property
    def key(self) -> str:
        return self.keys[0]

    @property
    def title(self) -> str:
        return self.records[0].title if self.records else next((each.title for each in self.articles), "")

    @property
    def joined(self) -> list[Report]:
        """The trials that were added directly, and taken for further reports of this study."""
        return [each for each in self.reports if not each.record_id][0 if self.records else 1 :]

    @property
    def being_read(self) -> bool:
        return any(each.characters is None and not each.cause for each in self.articles)

    @property
    def publications(self) -> list[Article]:
        """Its added articles, each once though it be here as both PDF and XML."""
        found: list[Article] = []
        for each in self.articles:
            if not each.cause and not any(_same(each.title, each.doi, it.title, it.doi) for it in found):
                found.append(each)
        return found

    @property
    def files(self) -> list[Source]:
        rows: list[FullText | Article] = [*self.texts, *self.articles]
        read = (Source(row.name, row.digest, row.characters, row) for row in rows if row.characters is not None)
        return list({each.digest: each for each in read}.values())

    @property
    def sources(self) -> list[Source]:
        records = [each for each in self.records if each.abstract]
        abstracts = (
            Source("Abstract" + f" {at}" * (len(records) > 1), digest(each.abstract), len(each.abstract), each)
            for at, each in enumerate(records, 1)
        )
        return [*self.files, *abstracts]

    @property
    def to_read(self) -> list[Source]:
        """Abstracts serve only where no file has any text."""
        return self.files if any(each.characters for each in self.files) else self.sources

    def report(self, document: str = "") -> Report:
        """The row for new work. It is that of the document used, with which the work stays if reports are parted."""
        row = next((each.row for each in self.sources if each.digest == document), None)
        if isinstance(row, Article):
            return row.report
        if not self.records:
            return self.reports[0]
        record = row.record_id if isinstance(row, FullText) else (row or self.records[0]).pk
        return Report.objects.get_or_create(project=self.project, record_id=record)[0]


def cited(record: Record) -> str:
    author = record.authors[0].split(",")[0] if record.authors else str(record)
    return f"{author[:60]} {record.year or ''}".strip()


def trials(project: Project) -> list[Trial]:
    studies = included_studies(project)
    ids = [pk for study in studies for pk in study]
    records = Record.objects.defer("fields", "words", "own").in_bulk(ids)
    found = [Trial(project, [records[pk] for pk in study]) for study in studies]
    by_record = {record.pk: trial for trial in found for record in trial.records}
    current = current_texts(project, ids)
    texts = project.texts.defer("content").in_bulk(current.values())
    for record, text in current.items():
        by_record[record].texts.append(texts[text])
    # Copies count too, even those of an import that was taken back.
    for group in groups(ids):
        by_record |= dict.fromkeys(group, next(by_record[pk] for pk in group if pk in by_record))
    articles = defaultdict(list)
    for article in project.articles.defer("content"):
        articles[article.report_id].append(article)
    for report in sorted(project.reports.filter(hidden=False), key=lambda each: not each.record_id):
        if report.record_id:
            trial = by_record.get(report.record_id)
        elif not (trial := _holder(found, [] if report.apart else articles[report.pk])):
            found.append(trial := Trial(project))
        if trial:
            trial.reports.append(report)
            trial.articles += articles[report.pk]
    _tell_apart(found)
    return sorted(found, key=lambda trial: str(trial).casefold())


def _tell_apart(found: list[Trial]) -> None:
    namesakes = defaultdict(list)
    for trial in found:
        namesakes[str(trial)].append(trial)
    for name, same in namesakes.items():
        for at, trial in enumerate(same if len(same) > 1 else []):
            lettered = name[-4:].isdigit() and len(same) <= len(ascii_lowercase)
            trial.letter = ascii_lowercase[at] if lettered else f" ({at + 1})"


def _holder(found: list[Trial], articles: list[Article]) -> Trial | None:
    """The study that has one of these articles already, going by the file, the DOI or the title."""
    digests = {each.digest for each in articles if not each.cause}
    if twin := next((trial for trial in found if digests & {each.digest for each in trial.files}), None):
        return twin
    for article in articles:
        for trial in found if article.title or article.doi else ():
            rows: list[Record | FullText | Article] = [*trial.records, *trial.texts, *trial.articles]
            if any(_same(article.title, article.doi, row.title, row.doi) for row in rows):
                return trial
    return None


@lru_cache(2**16)  # Every page asks about the same pairs.
def _same(title: str, doi: str, other_title: str, other_doi: str) -> bool:
    return bool(match(Document((), title, doi), [(True, other_doi, other_title)]))


def screened_otherwise(project: Project, added: list[Trial]) -> list[Trial]:
    """Those that the searches found too, and that are not included at full text, or not yet."""
    others = Record.objects.sought(project).exclude(text_status=Status.INCLUDE)
    candidates = list(others.values_list("pk", "doi", "title"))
    return [
        trial
        for trial in added
        if any(match(Document((), each.title, each.doi), candidates) for each in trial.publications)
    ]


def set_aside(project: Project, present: list[Trial]) -> list[Report]:
    """The reports that are in no study now. What was entered on them is kept, and counts again if they return."""
    counted = {report.pk for trial in present for report in trial.reports}
    return [each for each in project.reports.select_related("record") if each.pk not in counted]
