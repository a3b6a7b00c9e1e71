"""An abstract as it is read: in sections, with the project's terms and the panel's quotes marked."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

HEADING_WORDS = (
    "aims?|analysis|background|conclusions?|context|criteria|design|discussion|evidence|findings|funding|hypothesis"
    "|implications|importance|interpretation|interventions?|introduction|limitations|materials?|measurements"
    "|measures?|methodology|methods?|objectives?|outcomes?|participants|patients|population|purpose|rationale"
    "|registration|relevance|results?|selection|settings?|significance|sources|subjects|summary|synthesis"
)
# Up to five words that end in one of the above and a colon, at the start of a sentence.
HEADING = re.compile(
    r"(?:^|(?<=[.?!)\]]))\s?(?=[A-Z])"
    rf"((?:[A-Za-z'’]{{1,20}}(?:,? |/| & )){{0,4}}(?i:{HEADING_WORDS})(?:\([sS]\))?) ?:\s*"
)
SMALL_WORDS = frozenset(
    """about after against among amongst been before being between compared comparison does during effect effective
    effectiveness effects efficacy from have into more other over people review should studied studies study systematic
    than that their there these they this those under used using versus were what when where whether which with within
    without
    """.split()  # noqa: SIM905
)


def suggest_terms(question: str) -> list[str]:
    words = re.findall(r"[^\W\d_][\w-]{3,}", question.lower())
    return [f"{word}*" for word in dict.fromkeys(words) if word not in SMALL_WORDS][:12]


def sections(abstract: str) -> list[tuple[str, str]]:
    """Pairs of heading and text. Nothing but a heading's colon is left out."""
    found = []
    for paragraph in filter(str.strip, abstract.splitlines()):
        lead, *rest = HEADING.split(paragraph.strip())
        found += [("", lead)] * bool(lead) + list(zip(rest[::2], rest[1::2], strict=True))
    return found


def marked(
    text: str, include_terms: Sequence[str], exclude_terms: Sequence[str], quotes: Sequence[str] = ()
) -> SafeString:
    terms, parts, end = _pattern(tuple(include_terms), tuple(exclude_terms)), [], 0
    for start, stop in _quoted(text, quotes):
        quoted = format_html('<span class="quoted">{}</span>', _with_terms(text[start:stop], terms))
        parts += [_with_terms(text[end:start], terms), quoted]
        end = stop
    return mark_safe("".join([*parts, _with_terms(text[end:], terms)]))


def _quoted(text: str, quotes: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Where the quotes stand, without overlaps. One that runs across a heading is found piece by piece."""
    pieces = [piece.strip() for quote in quotes for _, piece in sections(quote) if piece.strip()]
    found = (re.search(rf"(?<![A-Za-z]){re.escape(piece)}(?![A-Za-z])", text) for piece in pieces)
    end = 0
    for start, stop in sorted(match.span() for match in found if match):
        if stop > end:
            yield max(start, end), stop
            end = stop


def _with_terms(text: str, terms: re.Pattern[str]) -> SafeString:
    parts, end = [], 0
    for match in terms.finditer(text):
        parts += [
            escape(text[end : match.start()]),
            format_html('<mark class="{}">{}</mark>', match.lastgroup, match[0]),
        ]
        end = match.end()
    return mark_safe("".join([*parts, escape(text[end:])]))


@lru_cache(maxsize=64)
def _pattern(include_terms: tuple[str, ...], exclude_terms: tuple[str, ...]) -> re.Pattern[str]:
    def any_of(terms: tuple[str, ...]) -> str:
        longest_first = sorted((term for term in terms if term.strip("*")), key=len, reverse=True)
        return "|".join(re.escape(term.strip("*")) + r"\w*" * term.endswith("*") for term in longest_first) or "(?!)"

    either = f"(?P<exclude>{any_of(exclude_terms)})|(?P<include>{any_of(include_terms)})"
    return re.compile(rf"(?<!\w)(?:{either})(?!\w)", re.IGNORECASE)
