"""Words reduced to terms that can be compared, and the abbreviations that a document defines."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from extraction.numbers.printed import SIZE, plain

Terms = frozenset[str]

WORD = re.compile(
    r"(?P<group>\b(?i:groups?|arm)[- ]?(?P<name>I{1,3}|IV|[A-Z]|\d(?![.,]\d| ?[%(±/]\s?\d))\b)"
    r"|(?i:side[- ]effects?|adverse (?:effect|event|reaction)s?)|\d+(?:\.\d+)?|[A-Z]{2,}s?(?![a-z]?\b[a-z])(?=[a-z]{3})"
    r"|[^\W\d_]+(?:\d+[^\W\d_]*)?"
)
ROMAN = {"I": "1", "II": "2", "III": "3", "IV": "4"}
SUFFIX = re.compile(
    r"(?<=\w{4})(?:ations?|ions?|ments?|ings?|ities|ity|ers?|ed|ies|ia|ic|al|ly|en[ct]e?|an[ct]e?|es?|y)$"
)
SMALL = frozenset(
    re.findall(
        r"\w+",
        "a an the of in on at to for from by with and or as per is was were be been who which that had has have during "
        "between within over than vs versus their its i e g s",
    )
)
SAME = {
    **dict.fromkeys(("death", "deaths", "died", "dead", "deceased"), "mortality"),
    **dict.fromkeys(("no", "non", "without", "none"), "not"),
    **dict.fromkeys(("men", "man"), "male"),
    **dict.fromkeys(("women", "woman"), "female"),
    **dict.fromkeys(("responders", "responded", "responder"), "response"),
    **dict.fromkeys(("duration", "length"), "time"),
    **{"α": "alpha", "β": "beta", "γ": "gamma"},
    **dict.fromkeys(("surgery", "surgical", "operation", "operative", "operating"), "operate"),
    **dict.fromkeys(("hospitalization", "hospitalisation", "hospitalized", "hospitalised"), "hospital"),
    **dict.fromkeys(("newborn", "newborns", "neonate", "neonates"), "neonatal"),
    "freedom": "free",
    "children": "child",
    "plus": "and",
}
# Journals use these undefined, and their letters are not the initials of the words.
STANDARD = {
    "PONV": "postoperative nausea vomiting",
    "HbA1c": "glycated haemoglobin",
    "TG": "triglycerides",
    "Hb": "haemoglobin",
    "AE": "adverse event",
    "SAE": "serious adverse event",
}
SHORT = r"[A-Za-z0-9][\w-]{1,9}"
NUMBERED = re.compile(r"(?<=[A-Z]{2}) (?:I{1,3}|IV|\d{1,2})(?=[)\]])")
BRACKETED = re.compile(rf"[(\[]({SHORT})[)\];,]")
LISTED = re.compile(rf"(?:^|[;.,:] )({SHORT}) ?[,:=] ?([^;.,=]{{4,80}})")


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    word = word.casefold()
    if word.startswith(("side ", "side-", "adverse ")):
        word = "adverse"
    word = re.sub("[ao]e(?=..)", "e", SAME.get(word, word)).replace("our", "or").replace("iz", "is")
    word = re.sub(r"(?<=\w\w[^sui])s$", "", word)
    return SUFFIX.sub("", word)[:9]


def stems(words: str) -> Terms:
    return frozenset(map(stem, words.split()))


def spans(text: str) -> Iterator[tuple[str, int, int]]:
    """Each term, with its start and end. "Group II" is one term."""
    for match in WORD.finditer(plain(text)):
        if match["group"]:
            yield f"group {ROMAN.get(match['name'], match['name'])}", *match.span()
        elif SAME.get(word := match[0].casefold(), word) not in SMALL:
            yield stem(word), *match.span()


@lru_cache(maxsize=5_000)
def terms(text: str) -> Terms:
    return frozenset(term for term, _, _ in spans(SIZE.sub(" ", plain(text))))


def abbreviations(texts: Iterable[str]) -> dict[str, Terms]:
    """From "visual analogue scale (VAS)" and "VAS, visual analogue scale;"."""
    found: dict[str, Terms] = {}
    for text in (NUMBERED.sub("", plain(text)) for text in texts):
        defined = [(match[1], text[max(match.start() - 90, 0) : match.start()]) for match in BRACKETED.finditer(text)]
        for short, before in [*defined, *LISTED.findall(text)]:
            if sum(map(str.isupper, short)) > 1 and (long := _long_form(short, before)):
                for term in terms(short):
                    if not term.isdigit():
                        found.setdefault(term, terms(long))
    return {stem(short): terms(long) for short, long in STANDARD.items()} | found


def initialisms(phrase: str) -> dict[str, Terms]:
    """What a document might call parts of a phrase without defining it: OD for "open defecation"."""
    every = re.findall(r"[^\W\d_]+", phrase)[:40]
    return {
        stem("".join(word[0] for word in words[start:end])): terms(" ".join(words[start:end]))
        for words in (every, [word for word in every if word.casefold() not in SMALL])
        for start in range(len(words))
        for end in range(start + 2, min(start + 6, len(words)) + 1)
    }


def spelled_out(text: str, glossary: dict[str, Terms]) -> Terms:
    """The text's terms, with the long forms of its abbreviations and the abbreviations of its long forms."""
    own = terms(text)
    capitals = terms(" ".join(word for word in re.findall(r"\w+", text) if re.search(r"[A-Z]\w?[A-Z]", word)))
    long = own.union(*(glossary[term] for term in capitals if term in glossary))
    return long | {short for short, words in glossary.items() if len(words) > 1 and words <= own}


def _long_form(short: str, before: str) -> str:
    """Schwartz and Hearst (2003): its letters occur in order, and the first one starts a word."""
    letters = [letter for letter in short.removesuffix("s").casefold() if letter.isalpha()]
    before = re.split(r"[.;()]", before.casefold())[-1]
    position = len(before)
    for index, letter in reversed(list(enumerate(letters))):
        position = before.rfind(letter, 0, position)
        while not index and position > 0 and before[position - 1].isalnum():
            position = before.rfind(letter, 0, position)
        if position < 0:
            return ""
    return before[position:] if len(before[position:].split()) <= len(letters) + 3 else ""
