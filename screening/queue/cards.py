"""What a reviewer is shown of a record."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.utils.safestring import SafeString

from screening.models import Project, Record
from screening.queue.entries import Entry
from screening.queue.highlights import marked, sections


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

    def _marked(self, text: str) -> SafeString:
        return marked(text, self.project.include_terms, self.project.exclude_terms)


def cards(project: Project, entries: Sequence[Entry], note: str = "") -> list[Card]:
    records = Record.objects.defer("words", "fields").in_bulk([entry.record for entry in entries])
    return [Card(project, records[entry.record], entry.before_decision(project), note) for entry in entries]
