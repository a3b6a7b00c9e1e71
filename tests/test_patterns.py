"""No regular expression that reads a file or a model's answer takes time that grows faster than its text."""

import ast
import random
import re
import time
from importlib import import_module
from pathlib import Path
from re import _parser

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("llm", "screening/references", "screening/documents", "extraction/numbers", "extraction/meta")
# These are handed on under another name, and then only matched from the start.
ANCHORED = {"PARTS", "PRESENT", "TAILS"}
# It sees no more than a title's first 1,000 characters.
BOUNDED = {"_REMARKS"}
TRIES, SHORT = 60, 500
NOTICEABLE = 0.00003  # Seconds. Even the quickest quadratic search of a SHORT text takes longer.
EXAMPLES = {"CATEGORY_DIGIT": "1", "CATEGORY_SPACE": " \n", "CATEGORY_WORD": "a1", "CATEGORY_NOT_WORD": " -."}


def compiled(value):
    if isinstance(value, re.Pattern) and isinstance(value.pattern, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from compiled(part)


def uses(path):
    """Each pattern that a module names or writes in place, and whether it is only ever matched from the start."""
    source = path.read_text(encoding="utf-8")
    module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    for name, value in vars(module).items():
        methods = set(re.findall(rf"\b{name}\.(match|fullmatch|search|sub|split|find)", source))
        anchored = name in ANCHORED or (bool(methods) and methods <= {"match", "fullmatch"})
        if name not in BOUNDED:
            yield from ((pattern, anchored) for pattern in compiled(value))
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(ast.Attribute(ast.Name("re"), method), [ast.Constant(str(pattern)), _, *_]) if (
                method != "compile"
            ):
                yield re.compile(pattern), method in ("match", "fullmatch")


def example(parsed, chance):
    """Text that a parsed pattern nearly matches: it ignores what is only looked at."""
    for kind, value in parsed:
        match str(kind):
            case "LITERAL":
                yield chr(value)
            case "RANGE":
                yield chr(chance.randint(*value))
            case "ANY" | "NOT_LITERAL" | "NEGATE" | "CATEGORY":
                yield chance.choice(EXAMPLES.get(str(value), " aA1.,-(%"))
            case "IN":
                yield from example([value[0] if str(value[0][0]) == "NEGATE" else chance.choice(value)], chance)
            case "BRANCH":
                yield from example(chance.choice(value[1]), chance)
            case "SUBPATTERN":
                yield from example(value[3], chance)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, body = value
                for _ in range(chance.randint(least, min(most, least + 2))):
                    yield from example(body, chance)


def seconds(run, start, piece, length):
    text, began = f"{start}{piece * (length // len(piece))}z!q\n\0", time.thread_time()
    run(text)
    return time.thread_time() - began


def blow_up(pattern, anchored):
    """The start of a match and a piece to repeat after it, for which 16 times the text takes 100 times as long."""
    run, parsed = pattern.fullmatch if anchored else pattern.findall, _parser.parse(pattern.pattern, pattern.flags)
    chance = random.Random(0)
    for _ in range(TRIES):
        text = "".join(example(parsed, chance)) or " "
        at = chance.choice([0, *2 * [chance.randrange(len(text))]])
        start, piece = text[:at], text[at : at + chance.choice([1, 1, 2, chance.randint(1, len(text))])]
        # Processor time, and the least of three, so that a busy machine raises no alarm.
        if (short := seconds(run, start, piece, SHORT)) > NOTICEABLE and all(
            seconds(run, start, piece, 16 * SHORT) > 100 * short for _ in range(3)
        ):
            return pattern.pattern, start, piece
    return None


def test_a_quadratic_pattern_is_noticed():
    assert blow_up(re.compile(r"\w+;"), anchored=False)


@pytest.mark.parametrize("package", PACKAGES)
def test_every_pattern_takes_linear_time(package):
    patterns = {use for path in (ROOT / package).rglob("*.py") for use in uses(path)}
    assert patterns
    assert not [found for use in patterns if (found := blow_up(*use))]
