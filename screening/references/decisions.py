"""Decisions that a file brings along, from another tool or from our own export."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from .choices import Brought, agreed, choice_in, remark_in
from .names import names_for, part_of, simplified
from .reference import Reference
from .tools import TOOLS, own_columns
from .writing import IMPORTED


@dataclass(frozen=True, slots=True)
class Source:
    """A place where decisions were found. `decision_in` takes its `key`."""

    key: str
    name: str
    includes: int
    excludes: int
    maybes: int


_FIELD = "field:"
# Columns that hold ones and zeros but no decisions, and the formats that only a database writes.
_NO_DECISIONS = re.compile(r"asreviewprior|(?:ai|llm)verdict|month|day|(?=.*(?:cited|citation|count)).*|tc|z9|nr|u1|u2")
# In a column such as "Excluded?", a yes or a 1 means the opposite.
_ASKS_EXCLUDED = re.compile(
    r"^not[ _-]?(?:inclu|relevant|eligible)|^(?!.*inclu).*(?:exclu|reject|irrelevant|ineligible)", re.IGNORECASE
)
_IN_WORDS = re.compile(r"clud|relevant|eligible", re.IGNORECASE)
_DATABASES = ("medline", "pubmed-xml", "wos")
_TELLING_NAME = re.compile(r"clu[ds]|label|decision|relevan|screen|eligib", re.IGNORECASE)


class Search:
    """Looks for decisions in a file's references, as they are read."""

    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._refused: set[str] = set()
        self._numeric: set[str] = set()
        self._strays = Counter[str]()

    def add(self, references: Sequence[Reference]) -> None:
        # Few files bear any tool's mark, and one look at them all is much quicker than one at each.
        fields = [reference.fields for reference in references]
        text = "".join(chain.from_iterable(chain.from_iterable(map(dict.values, fields))))
        columns = "".join(set().union(*fields)).lower()
        tools = {key: tool for key, tool in TOOLS.items() if tool.mark in text or tool.column in columns}
        for reference in references:
            for key, tool in tools.items():
                if brought := tool.find(reference):
                    self._counts[key][brought.choice] += 1
            for name in [name for name in reference.fields if name not in self._refused]:
                self._add_field(reference, name)

    def _add_field(self, reference: Reference, name: str) -> None:
        # Under a name such as "Decision", a stray remark only leaves its own record undecided.
        stray = None in map(choice_in, reference.fields[name])
        self._strays[name] += stray
        if (stray and not _TELLING_NAME.search(name)) or _explained(reference, name):
            self._refused.add(name)
        elif brought := _in_field(reference, name):
            self._counts[_FIELD + name][brought.choice] += 1
            if reference.fields[name][0][:1].isdigit():
                self._numeric.add(name)

    def sources(self) -> list[Source]:
        """The tools' own marks first, then each field whose values all look like decisions."""
        counts = self._counts
        # A column of zeros, or of ones, is as likely a count.
        uniform = {name for name in self._numeric if len(counts[_FIELD + name]) == 1}
        refused = self._refused | {name for name in uniform if not _TELLING_NAME.search(name)}
        refused |= {name for name, strays in self._strays.items() if strays > counts[_FIELD + name].total() / 2}
        names = {key: tool.name for key, tool in TOOLS.items() if key in counts}
        fields = (name for key, found in counts.items() if found and (name := _field(key)) and name not in refused)
        names |= {_FIELD + name: f'The field "{name}"' for name in fields}
        choices = "include", "exclude", "maybe"
        return [Source(key, name, *(counts[key][choice] for choice in choices)) for key, name in names.items()]


def decision_in(reference: Reference, key: str) -> Brought | None:
    return _in_field(reference, name) if (name := _field(key)) else TOOLS[key].find(reference)


def _field(key: str) -> str:
    return key.removeprefix(_FIELD) if key.startswith(_FIELD) else ""


def _explained(reference: Reference, name: str) -> bool:
    """Whether a field is known to hold something else, or to be a tool's own."""
    plain = simplified(name.replace(IMPORTED, ""))
    if reference.source == "table":
        other = part_of(plain) not in (None, "notes", "keywords") or _NO_DECISIONS.fullmatch(plain)
        return bool(other or (plain and plain in own_columns(reference)))
    if reference.source in _DATABASES:
        return True
    names = names_for(reference.source, ())
    return any(name in names.get(part, ()) for part in ("volume", "issue", "pages", "last_page"))


def _in_field(reference: Reference, name: str) -> Brought | None:
    values = reference.fields.get(name, ())
    choice = agreed(map(choice_in, values))
    if _ASKS_EXCLUDED.search(name) and not any(_IN_WORDS.search(value) for value in values):
        choice = {"include": "exclude", "exclude": "include"}.get(choice, choice)
    remarks = "; ".join(filter(None, map(remark_in, values)))
    if choice == "exclude":
        return Brought(choice, reason=remarks)
    return Brought(choice, note=remarks) if choice else None
