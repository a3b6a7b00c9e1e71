"""A review's criteria, one by one, from the text that a lead wrote. Free of the SDK."""

import re
from dataclasses import dataclass
from typing import Literal

from llm.prompt import Criteria

Kind = Literal["inclusion", "exclusion"]

# Of each kind. The last takes in any beyond it, so that none is dropped.
MOST_CRITERIA = 12
LONGEST_UNSPLIT = 200

BULLET = re.compile(r"[•·▪◦●‣\uf0b7]\s*|(?:[-–—*+o]|\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)])(?:\s+|$)")
SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\b[a-zA-Z]\.)(?<!\bvs\.)(?<!\bal\.)(?<!\bincl\.) (?=[A-Z])(?!Or\b)")
# A heading that only announces the list, unlike "Population:".
ANNOUNCEMENT = re.compile(r"criteri|\b(?:in|ex)clu\w+\W*$|\b(?:if|when|must|that|(?:all|any) of.*)\W*$", re.I)
# Split up, alternatives to include would each be required, and conditions to exclude would each be enough.
ONLY_TOGETHER = {
    "inclusion": re.compile(r"\b(?:any|one|either)\b", re.I),
    "exclusion": re.compile(r"\b(?:all|both)\b", re.I),
}


@dataclass(frozen=True)
class Criterion:
    text: str
    kind: Kind


@dataclass
class _Item:
    indent: int
    bulleted: bool
    text: str
    whole: bool = False
    heading: bool = False


def split_criteria(criteria: Criteria) -> list[Criterion]:
    """One per line or bullet, and long prose by sentence. The question stands in for missing inclusion criteria."""
    question = " ".join(criteria.question.split())
    inclusion = _split(criteria.inclusion, "inclusion") or ([question] if question else [])
    exclusion = _split(criteria.exclusion, "exclusion")
    return [Criterion(text, "inclusion") for text in inclusion] + [Criterion(text, "exclusion") for text in exclusion]


def numbered(criteria: Criteria) -> str:
    """As a prompt lists them."""
    return "\n".join(f"{number}. ({each.kind}) {each.text}" for number, each in enumerate(split_criteria(criteria), 1))


def _split(text: str, kind: Kind) -> list[str]:
    texts: list[str] = []
    for item in _items(text, kind):
        texts += [item.text] if item.whole or len(item.text) <= LONGEST_UNSPLIT else SENTENCE_END.split(item.text)
    texts = list(dict.fromkeys(texts))
    if len(texts) <= MOST_CRITERIA:
        return texts
    rest = "; ".join(texts[MOST_CRITERIA - 1 :])
    return [*texts[: MOST_CRITERIA - 1], f"{'All' if kind == 'inclusion' else 'Any'} of: {rest}"]


def _items(text: str, kind: Kind) -> list[_Item]:
    """Wrapped lines, sub-items and the list under a heading stay with the line that they belong to."""
    items: list[_Item] = []
    after_gap = False
    for line in _lines(text):
        if not any(map(str.isalnum, line.text)):
            after_gap = True
            continue
        if line.heading and ANNOUNCEMENT.search(line.text) and not ONLY_TOGETHER[kind].search(line.text):
            continue
        if items and _belongs(line, items[-1], after_gap):
            last = items[-1]
            listed = (line.bulleted or last.heading) and not re.search(r"[:;,.]$|\bor$", last.text, re.I)
            last.text += f"{'; ' if listed else ' '}{line.text}"
            last.whole |= line.bulleted or last.heading
        else:
            items.append(line)
        after_gap = False
    return items


def _lines(text: str) -> list[_Item]:
    lines = [_line(written) for written in text.expandtabs().splitlines()]
    # Forms strip the first line's indent, which would make the rest of a pasted list its sub-items.
    if lines and lines[0].bulleted and not lines[0].heading:
        lines[0].indent = min((line.indent for line in lines[1:] if line.bulleted), default=0)
    return lines


def _line(written: str) -> _Item:
    text = " ".join(written.replace("**", "").split())
    bullet = BULLET.match(text)
    indent = len(written) - len(written.lstrip())
    return _Item(indent, bool(bullet), text[bullet.end() if bullet else 0 :], heading=text.endswith(":"))


def _belongs(line: _Item, last: _Item, after_gap: bool) -> bool:
    if re.search(r"\bor$", last.text, re.I) or re.match(r"or\b", line.text, re.I):
        return True
    if line.indent > last.indent and (last.heading or last.bulleted):
        return True
    if last.heading:
        return not line.heading and (last.text.endswith(":") or not (after_gap or last.bulleted))
    wrapped = line.text[0].islower() and (last.bulleted or last.text.endswith(",") or len(last.text) > 60)
    return wrapped and not (line.bulleted or after_gap)
