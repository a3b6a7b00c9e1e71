"""Whether two titles, lists of authors, journals or abstracts are the same. None means that it cannot be told."""

import re
from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Indel

from .keys import Key


class Titles(IntEnum):
    DIFFERENT = 0
    # Alike, but for a word that marks another paper, such as "reply" or "II".
    MARKED = 1
    # Alike, with some other words.
    REWORDED = 2
    # One has words that the other lacks, such as a subtitle or a section's name.
    LONGER = 3
    # But for spelling.
    SAME = 4


_MARKS = re.compile(
    r"\b(?:errat\w+|corrigend\w+|corrections?|retract\w+|withdrawn|addendum|comment\w*|repl(?:y|ies)|rejoinder|"
    r"protocol|rationale|update[ds]?|revised|revisited|follow up|appendix|part|[ivx]+|[0-9]+|not?|non)\b"
    # These are ordinary words in the middle of a long subtitle.
    r"|(?:^(?:\w+ ){0,2}|\b(?=\w+$))"
    r"\b(?:respon(?:se|ds?)|re|discussion|letters?|editorial|design|extension|supplement)\b"
)
_BRITISH = re.compile(r"[ao](?=e)|(?<=o)u(?=r)")
# Fewer letters than this could be anyone's title.
_DISTINCTIVE = 30
# A column or a notice can have the same long title, and author, in every issue.
_RECURRING = re.compile(r"\b(?:editor(?:s|ial)?|presidents?|this issue|special (?:issue|section)|call for papers)\b")


def distinctive(key: Key) -> bool:
    return len(key.title) >= _DISTINCTIVE and not (len(key.title) < 2 * _DISTINCTIVE and _RECURRING.search(key.words))


def alike(a: str, b: str) -> bool:
    if a in b or b in a:
        return a == b != "" or min(len(a), len(b)) >= _DISTINCTIVE / 2
    return bool(fuzz.ratio(a, b, score_cutoff=80))


def titles(a: Key, b: Key) -> Titles:
    if not alike(a.title, b.title):
        return Titles.DIFFERENT
    if a.title == b.title:
        return Titles.SAME
    changes = [change for change in _changes(a.words.split(), b.words.split()) if not _respelled(*change)]
    if not changes:
        return Titles.SAME
    if any(_MARKS.search(words) for change in changes for words in change):
        return Titles.MARKED
    longer = a.title in b.title or b.title in a.title or not all(map(any, zip(*changes, strict=True)))
    return Titles.LONGER if longer else Titles.REWORDED


def _changes(a: list[str], b: list[str]) -> list[tuple[str, str]]:
    """Each stretch where the words differ, as the one title and the other have it."""
    changes, at_a, at_b = [], 0, 0
    for block in Indel.opcodes(a, b).as_matching_blocks():
        changes.append((" ".join(a[at_a : block.a]), " ".join(b[at_b : block.b])))
        at_a, at_b = block.a + block.size, block.b + block.size
    return [change for change in changes if any(change)]


def _respelled(a: str, b: str) -> bool:
    if {a, b} <= {"", "the", "an", "and", "of"}:
        return True
    a, b = (_BRITISH.sub("", words.replace(" ", "")) for words in (a, b))
    # A slip of one letter inside a long word. At its ends, a letter makes "atypical" or "hepatitis B".
    slip = min(len(a), len(b)) > 5 and a[0] == b[0] and (a + b).isalpha() and OSA.distance(a, b) == 1
    return a == b or (slip and (a[-1] == b[-1] or "s" in (a[-1], b[-1])))


def authors(a: Key, b: Key) -> bool | None:
    if not a.authors or not b.authors:
        return None
    short, long = sorted((a.authors.split(), b.authors.split()), key=len)
    shared = set(short) & set(long)
    # Shared forenames alone mean nothing.
    led = short[0] in shared or long[0] in shared
    return (led and 2 * len(shared) >= len(set(short))) or fuzz.ratio("".join(short), "".join(long)) >= 80


def journals(a: Key, b: Key) -> bool | None:
    return _abbreviates(a.journal, b.journal) or _abbreviates(b.journal, a.journal) if a.journal and b.journal else None


@lru_cache(maxsize=4096)
def _abbreviates(short: str, long: str) -> bool:
    """As "j clin oncol" and "jco" do "journal clinical oncology"."""
    few, many = short.split(), long.split()
    if short.replace(" ", "") in ("".join(many), "".join(word[0] for word in many)):
        return True
    # The long names of conferences gain and lose words.
    if len(few) > 2 and set(few) <= set(many):
        return True
    return len(few) == len(many) and all(
        word[0] == whole[0] and Indel.distance(word, whole) == abs(len(whole) - len(word))
        for word, whole in zip(few, many, strict=True)
    )


def abstracts(a: Key, b: Key) -> bool | None:
    """Only as far as the shorter goes, as it may be cut short, or the longer may end in a copyright notice."""
    length = min(len(a.abstract), len(b.abstract))
    if length < 50:
        return (length > 20 and a.abstract == b.abstract) or None
    return fuzz.ratio(a.abstract[:length], b.abstract[:length]) >= 85


def figures(a: Key, b: Key) -> bool:
    """Whether the abstracts have the same numbers. An update keeps a review's wording, but not its dates and counts."""
    short, long = (re.sub(rb"\D+", b"", abstract) for abstract in sorted((a.abstract, b.abstract), key=len))
    return long.startswith(short)
