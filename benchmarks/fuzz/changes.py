"""The changes to an input that random bytes seldom make."""

import re
from collections.abc import Callable
from random import Random

from benchmarks.fuzz.trials import Target

_MARKS = [*" \t\n\r\0\"'\\,;.:-–=<>&#$%(){}[]|/@_*~^±0a1A²٣½İß\u0301\u202e\ufeff\U0001f9e6", "\u0301\u0316", ", ", "1,"]
WORDS = [mark.encode() for mark in _MARKS] + [b"\xff", b"\xed\xa0\x80", b"\\u0000", b"\\ud800", b"&#0;", b"&#xd800;"]
NUMBERS = [b"0", b"-1", b"1", b"0.5", b"99999999999", b"9" * 400, b"1e999", b"1e-320", b"1e308", b"NaN"]
VALUES = [*NUMBERS, b"null", b"true", b"[]", b"{}", b'""', b'"\\u0000"', b'"\\ud800"', b'"-1"', b'"ZZZ999999"']
_NUMBER = re.compile(rb"-?\d+(?:\.\d+)?")
_VALUE = re.compile(rb'(?<=[:=\[]) ?(?:"(?:[^"\\]|\\.)*"|[-.\w]+)')
_TOKEN = re.compile(rb"\w+|.", re.S)


def changed(data: bytes, target: Target, chance: Random) -> bytes:
    """With another number or value, or one more word."""
    pattern, choices = chance.choice([(_NUMBER, NUMBERS), (_VALUE, VALUES), (_TOKEN, [*WORDS, *target.words])])
    start, end = chance.choice([match.span() for match in pattern.finditer(data)] or [(0, 0)])
    return data[:start] + chance.choice(choices) + data[start if pattern is _TOKEN else end :]


def stretched(data: bytes, target: Target, chance: Random) -> Callable[[int], bytes]:
    """The input at any size, by repeating one or two words or parts of it: long runs, deep nests, many rows."""
    edges = [*(match.start() for match in _TOKEN.finditer(data)), len(data)]
    repeats = []
    for at in sorted(chance.choices(range(len(edges)), k=chance.choice([1, 1, 2])), reverse=True):
        part = data[edges[at] : edges[min(at + chance.choice([1, 2, 3, 5, 8, 13, 40]), len(edges) - 1)]]
        word = chance.choice([part, part, chance.choice(WORDS), chance.choice([b" ", b"\n", b"a", *target.words])])
        repeats.append((edges[at], word or b" "))
    whole = chance.random() < 0.8  # Otherwise whatever would close the last run is cut off.

    def at_size(size: int) -> bytes:
        grown = data if whole else data[: repeats[0][0]]
        for start, word in repeats:
            grown = grown[:start] + word * (size // len(repeats) // len(word)) + grown[start:]
        return grown

    return at_size
