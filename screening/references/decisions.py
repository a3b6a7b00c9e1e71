"""Decisions that a file brings along, from another tool or from our own export."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from .names import names_for, part_of, simplified
from .reference import Reference
from .tables import plain_label
from .writing import IMPORTED, MARK, values_in_note


@dataclass(frozen=True, slots=True)
class Brought:
    """`choice` is "include", "exclude" or "maybe"."""

    choice: str
    by: str = ""
    reason: str = ""
    note: str = ""


@dataclass(frozen=True, slots=True)
class Source:
    """A place where decisions were found. `decision_in` takes its `key`."""

    key: str
    name: str
    includes: int
    excludes: int
    maybes: int


_CHOICES = {
    word: choice
    for choice, words in {
        "include": "1,yes,y,true,include,included,relevant,eligible",
        "exclude": "0,no,n,false,exclude,excluded,irrelevant,not relevant,ineligible,not eligible",
        "maybe": "maybe,?,unsure,unclear,uncertain,conflict",
        "": ",-1,na,n/a,#n/a,nan,null,none,-,undecided,unread,unscreened,not seen,pending",
    }.items()
    for word in words.split(",")
}
_FIELD = "field:"
_QUOTED = r'"((?:[^"\\]|\\.)*)"'
_BY = r'"((?:[^"\\]|\\.){0,200})" ?(?:=>|:) ?'
_VOTE = re.compile(rf'{_BY}"(Included|Excluded|Maybe)"')
_NOTES = re.compile(rf'{_BY}\[((?:"(?:[^"\\]|\\.)*",? ?)+)')
_ASREVIEW_NOTE = re.compile(r"\bASReview_((?:ir)?relevant)\b")
# Columns that hold ones and zeros but no decisions, and the formats that only a database writes.
_NO_DECISIONS = re.compile(r"asreviewprior|(?:ai|llm)verdict|month|day|.*(?:cited|citation|count).*|tc|z9|nr|u1|u2")
_WITH_REASON = re.compile(r"(included?|excluded?|maybe) ?[-–:;,(] ?(.+?)\)?$", re.IGNORECASE | re.DOTALL)
# In a column such as "Excluded?", a yes or a 1 means the opposite.
_ASKS_EXCLUDED = re.compile(r"^(?!.*inclu).*(?:exclu|reject|irrelevant|ineligible)", re.IGNORECASE)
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
        tools = {key: tool for key, tool in _TOOLS.items() if tool.mark in text or tool.column in columns}
        for reference in references:
            for key, tool in tools.items():
                if brought := tool.find(reference):
                    self._counts[key][brought.choice] += 1
            for name in [name for name in reference.fields if name not in self._refused]:
                self._add_field(reference, name)

    def _add_field(self, reference: Reference, name: str) -> None:
        # Under a name such as "Decision", a stray remark only leaves its own record undecided.
        stray = None in map(_choice, reference.fields[name])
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
        names = {key: tool.name for key, tool in _TOOLS.items() if key in counts}
        fields = (name for key, found in counts.items() if found and (name := _field(key)) and name not in refused)
        names |= {_FIELD + name: f'The field "{name}"' for name in fields}
        choices = "include", "exclude", "maybe"
        return [Source(key, name, *(counts[key][choice] for choice in choices)) for key, name in names.items()]


def decision_in(reference: Reference, key: str) -> Brought | None:
    return _in_field(reference, name) if (name := _field(key)) else _TOOLS[key].find(reference)


def _field(key: str) -> str:
    return key.removeprefix(_FIELD) if key.startswith(_FIELD) else ""


def _explained(reference: Reference, name: str) -> bool:
    """Whether a field is known to hold something else, or to be a tool's own."""
    plain = simplified(name.replace(IMPORTED, ""))
    if reference.source == "table":
        tools = (_asreview_column(reference), "decision" if _is_ours(reference) else "")
        other = part_of(plain) not in (None, "notes", "keywords") or _NO_DECISIONS.fullmatch(plain)
        return bool(other or (plain and plain in tools))
    if reference.source in _DATABASES:
        return True
    names = names_for(reference.source, ())
    return any(name in names.get(part, ()) for part in ("volume", "issue", "pages", "last_page"))


def _choice(value: str) -> str | None:
    """Blank for a record that is not decided, and None for what is no decision at all."""
    if match := _WITH_REASON.match(value):
        value = match[1]
    return _CHOICES.get(plain_label(value)) if len(value) < 20 else None


def _agreed(choices: Iterable[str | None]) -> str:
    made = {choice for choice in choices if choice}
    return "maybe" if len(made) > 1 else "".join(made)


def _in_field(reference: Reference, name: str) -> Brought | None:
    values = reference.fields.get(name, ())
    choice = _agreed(map(_choice, values))
    if _ASKS_EXCLUDED.search(name) and not any(_IN_WORDS.search(value) for value in values):
        choice = {"include": "exclude", "exclude": "include"}.get(choice, choice)
    remarks = "; ".join(match[2] for value in values if (match := _WITH_REASON.match(value)))
    if choice == "exclude":
        return Brought(choice, reason=remarks)
    return Brought(choice, note=remarks) if choice else None


def _cell(reference: Reference, column: str) -> str:
    return next(("; ".join(values) for name, values in reference.fields.items() if simplified(name) == column), "")


def _holding(reference: Reference, mark: str) -> str:
    """Notes travel from tool to tool under any name."""
    return "\n".join(value for values in reference.fields.values() for value in values if mark in value)


def _rayyan(reference: Reference) -> Brought | None:
    parts = re.split(r"\|? ?\b(RAYYAN-[A-Z-]{1,40}|USER-NOTES): ?", _holding(reference, "RAYYAN-"))
    values = {name: text.strip() for name, text in zip(parts[1::2], parts[2::2], strict=True)}
    if not (votes := dict(_VOTE.findall(values.get("RAYYAN-INCLUSION", "")))):
        return None
    choice = _agreed(map(_choice, votes.values()))
    notes = (
        "; ".join(f"{name}: {vote}" for name, vote in votes.items()) if len(set(votes.values())) > 1 else "",
        f"Labels: {labels}" if (labels := values.get("RAYYAN-LABELS")) else "",
        *(
            f"{name}: {'; '.join(re.findall(_QUOTED, texts))}".replace('\\"', '"')
            for name, texts in _NOTES.findall(values.get("USER-NOTES", ""))
        ),
    )
    reason = values.get("RAYYAN-EXCLUSION-REASONS", "") if choice != "include" else ""
    return Brought(choice, "; ".join(votes), reason, "\n".join(filter(None, notes)))


def _asreview_column(reference: Reference) -> str:
    """From version 2, "included" is the file's own column and no longer ASReview's."""
    columns = {simplified(name) for name in reference.fields if name[:8].lower() == "asreview"}
    return "asreviewlabel" if "asreviewlabel" in columns else "included" if "asreviewranking" in columns else ""


def _asreview(reference: Reference) -> Brought | None:
    words = _ASREVIEW_NOTE.findall(_holding(reference, "ASReview_"))
    if column := _asreview_column(reference):
        words = [_cell(reference, column)]
    if not (choice := _agreed(map(_choice, words))):
        return None
    note = _cell(reference, "asreviewnote") or _cell(reference, "exportednotes1")
    return Brought(choice, _cell(reference, "asreviewusername"), note=note)


def _is_ours(reference: Reference) -> bool:
    return any(name.startswith("decided_by") for name in reference.fields)


def _recallibrate(reference: Reference) -> Brought | None:
    """The AI's exclusions are a state of that project's threshold, and no decisions."""
    if _is_ours(reference):
        values = {name.replace("_", " "): "; ".join(cells) for name, cells in reference.fields.items()}
    else:
        values = values_in_note(_holding(reference, MARK))
    choice = _choice(values.get("decision", ""))
    if not choice or values.get("decided by") != "person":
        return None
    return Brought(choice, values.get("reviewer", ""), values.get("reason", ""), values.get("note", ""))


class _Tool(NamedTuple):
    name: str
    find: Callable[[Reference], Brought | None]
    # A file with its decisions has the one in a value, or the other in a column's name.
    mark: str
    column: str


_TOOLS = {
    "recallibrate": _Tool("Recallibrate's export", _recallibrate, MARK, "decided_by"),
    "rayyan": _Tool("Rayyan's notes", _rayyan, "RAYYAN-", "rayyan"),
    "asreview": _Tool("ASReview's labels", _asreview, "ASReview_", "asreview"),
}
