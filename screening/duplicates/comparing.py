"""Two records side by side, with their differences marked."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from rapidfuzz import fuzz, process, utils
from rapidfuzz.distance import Indel

from screening.models import Project, Record, Upload
from screening.records.lookup import look_up
from screening.references.duplicates.merging import details
from screening.scoring.cache import Cache

CANDIDATES = 5
LONG = 50  # Words; a text of more is an abstract.
LONGEST = 4_000  # Characters of a field that are compared.
CACHED_TITLES = 600_000

_cache = Cache[dict[int, str]](CACHED_TITLES, len)


class Line(NamedTuple):
    name: str
    one: SafeString
    other: SafeString
    same_words: bool  # They differ in case and punctuation at most.


@dataclass(frozen=True)
class Comparison:
    first: Record
    second: Record

    @property
    def lines(self) -> list[Line]:
        first, second = _texts(self.first), _texts(self.second)
        names = [name for name in first | second if first.get(name) or second.get(name)]
        return [_line(name, first.get(name, ""), second.get(name, "")) for name in names]


def most_alike(project: Project, record: Record, words: str = "") -> list[Record]:
    """By title: the record's own, or some `words` that a person remembers of the other's."""
    titles = _titles(project)
    others = {pk: titles[pk] for pk in look_up(project, "").tolist() if pk in titles and pk != record.pk}
    scorer = fuzz.token_set_ratio if words else fuzz.ratio
    best = process.extract(utils.default_process(words or record.title), others, scorer=scorer, limit=CANDIDATES)
    found = Record.objects.select_related("upload").in_bulk([pk for _, _, pk in best])
    return [found[pk] for _, _, pk in best]


def _titles(project: Project) -> dict[int, str]:
    """Kept from one merge to the next, as that changes no title but a missing one."""

    def load() -> dict[int, str]:
        rows = Record.objects.imported(project).values_list("pk", "title")
        return {pk: utils.default_process(title) for pk, title in rows.iterator()}

    files = project.uploads.filter(state=Upload.State.IMPORTED).values_list("pk", flat=True)
    titles = _cache.get(project, set(files), load)
    untitled = Record.objects.only("title").in_bulk([pk for pk, title in titles.items() if not title])
    return titles | {pk: utils.default_process(record.title) for pk, record in untitled.items()}


def _texts(record: Record) -> dict[str, str]:
    own = record.own_reference
    return {
        "Title": own.title,
        "Authors": "; ".join(own.authors),
        "Year": str(own.year or ""),
        "Journal": own.journal,
        **{name.capitalize(): value for name, value in details(own).items()},
        "DOI": own.doi,
        "PMID": own.pmid,
        "Abstract": own.abstract,
    }


def _line(name: str, first: str, second: str) -> Line:
    one, other = (re.findall(r"\w+\W*|\W+", text[:LONGEST]) for text in (first, second))
    plain = [[utils.default_process(word) for word in words] for words in (one, other)]
    steps = Indel.opcodes(*plain)
    unrelated = len(one) > LONG and Indel.normalized_similarity(*plain) < 0.5  # Nearly all of it would be marked.

    def side(parts: list[tuple[str, list[str]]]) -> SafeString:
        marked = one and other and not unrelated
        tagged = (("mark" if marked and tag != "equal" else "span", "".join(words)) for tag, words in parts)
        return format_html_join("", "<{0}>{1}</{0}>", ((tag, text) for tag, text in tagged if text))

    return Line(
        name,
        side([(step.tag, one[step.src_start : step.src_end]) for step in steps]),
        side([(step.tag, other[step.dest_start : step.dest_end]) for step in steps]),
        same_words=plain[0] == plain[1],
    )
