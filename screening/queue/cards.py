"""What a reviewer is shown of a record."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import QuerySet
from django.utils.safestring import SafeString

from llm.findings import Finding
from screening.ai.identity import current_run
from screening.models import Deliberation, Project, Record, Tag
from screening.prepared import prepared
from screening.queue.entries import Entry
from screening.queue.highlights import marked, sections
from screening.records.tags import tags_offered


@dataclass(frozen=True)
class Card:
    project: Project
    record: Record
    entry: Entry | None
    note: str = ""
    token: uuid.UUID = field(default_factory=uuid.uuid4)

    @property
    def title(self) -> SafeString:
        return self._marked(str(self.record))

    @property
    def sections(self) -> list[tuple[str, SafeString]]:
        return [(heading, self._marked(text)) for heading, text in sections(self.record.abstract)]

    @cached_property
    def deliberation(self) -> Deliberation | None:
        """Hidden whenever the LLM's verdict is."""
        if not (self.entry and self.entry.llm_verdict):
            return None
        run = current_run(self.project)
        return Deliberation.objects.filter(answer__run=run, answer__record=self.record, cause="").first()

    @cached_property
    def findings(self) -> list[Finding]:
        return [Finding(**each) for each in self.deliberation.findings] if self.deliberation else []

    @cached_property
    def tags(self) -> list[tuple[Tag, bool]]:
        return [(tag, tag.on) for tag in tags_offered(self.project, [self.record.pk])]

    def _marked(self, text: str) -> SafeString:
        quotes = [finding.quote for finding in self.findings]
        return marked(text, self.project.include_terms, self.project.exclude_terms, quotes)


def cards(project: Project, entries: Sequence[Entry], note: str = "") -> list[Card]:
    records = {record.pk: record for record in _records([entry.record for entry in entries])}
    return [Card(project, records[entry.record], entry.before_decision(project), note) for entry in entries]


@prepared
def _records(ids: Sequence[int]) -> QuerySet[Record]:
    return Record.objects.defer("words", "fields").filter(pk__in=ids)
