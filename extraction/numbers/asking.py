"""An LLM as the first reader: what it copies from a document is worked out, then verified like anyone's numbers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from extraction.numbers.arithmetic import as_printed
from extraction.numbers.comparing import conflict
from extraction.numbers.interpreting import interpret
from extraction.numbers.passages import parts
from extraction.numbers.printed import Number, Printed, numbers_in
from extraction.numbers.reader import Reader
from extraction.numbers.results import Alternative, Extraction, OutcomeType, Question, Result, Values, main_numbers
from extraction.numbers.sightings import Sighting
from extraction.numbers.verifying import verify
from llm import extracting
from llm.client import Client
from llm.errors import TooLong, Unscorable
from screening.documents.showing import locate

# In characters: about 5,000 tokens, then less for a server that says that this is too long.
PART_SIZES = (16_000, 6_000, 2_500)
SPREAD_NAMES = {"sd": "SD", "se": "SE", "ci": "CI", "iqr": "IQR", "range": "range", "none": ""}
UNANSWERED = "The model gave no answer on some or all of the document."
CONFLICT = "Parts of the document gave different answers."


def ask(reader: Reader, question: Question, client: Client, likely: OutcomeType) -> Extraction:
    """Raises Halted. If no answer can be used, the result is the reader's own and says so."""
    replies = list(_replies(reader, question, client))
    readings = [_reading(reader, question, each.said) for each in replies if isinstance(each, extracting.Answer)]
    readings.sort(
        key=lambda each: (bool(main_numbers(each[1])), each[0].status == "verified", len(each[0].values)), reverse=True
    )
    result, proposed = readings[0] if readings else (verify(reader, likely, {}), {})
    rivals = [other for other, said in readings[1:] if main_numbers(said) and conflict(other.values, result.values)]
    if rivals:
        others = (
            *(Alternative("From another part of the document", each.values) for each in rivals),
            *result.alternatives,
        )
        result = replace(result, status="check", reason=f"{CONFLICT} {result.reason}", alternatives=others)
    if failures := [each for each in replies if isinstance(each, Unscorable)]:
        cause = str(failures[0]).replace("record", "document")
        result = replace(result, reason=f"{result.reason} {UNANSWERED} {cause}")
    tokens = sum(each.input_tokens for each in replies), sum(each.output_tokens for each in replies)
    raw = tuple(each.raw for each in replies)
    return Extraction(result, client.connection.model, extracting.VERSION, *tokens, raw, proposed)


def _replies(reader: Reader, question: Question, client: Client) -> Iterator[extracting.Answer | Unscorable]:
    asked = {
        "Intervention": question.intervention,
        "Comparator": question.comparator,
        "Outcome": question.outcome,
        "Time point": question.time_point,
        "Type": question.type,
    }
    for size in PART_SIZES:
        for lines in parts(reader, size):
            try:
                yield extracting.ask(client, asked, lines)
            except Unscorable as error:
                if isinstance(error, TooLong) and size != PART_SIZES[-1]:
                    break
                yield error
        else:
            return


def _reading(reader: Reader, question: Question, said: dict[str, Any]) -> tuple[Result, Values]:
    kind: OutcomeType = question.type or said["type"]
    proposed: Values = {}
    estimates: Values = {}
    for side, name in enumerate(("intervention", "comparator"), 1):
        sighting, size = _sighting(reader, said[name], kind)
        arm = interpret(sighting, kind, []) if sighting else None
        values = arm.values if arm else {"n": as_printed(size)} if size and size.value >= 1 else {}
        proposed |= {f"{field}{side}": value for field, value in values.items()}
        estimates |= {f"{field}{side}": value for field, value in (arm.estimates if arm else {}).items()}
    result = verify(reader, kind, proposed)
    offered = any(value.estimated for other in result.alternatives for value in other.values.values())
    if len(main_numbers(estimates)) == 2 and not offered:
        estimated = Alternative("Estimated from the medians that the model read", proposed | estimates)
        result = replace(result, alternatives=(estimated, *result.alternatives))
    return result, proposed


def _sighting(reader: Reader, said: dict[str, str], kind: OutcomeType) -> tuple[Sighting | None, Number | None]:
    """One arm's answer as if the reader had seen it. A number has a place only in a quote that is real."""
    quoted = locate(reader.document, said["source"])
    around = reader.document.text_at(quoted.block, quoted.cell) if quoted else ""
    placed = {
        each.value: each
        for each in (numbers_in(around, quoted.block, quoted.cell) if quoted else [])
        if quoted and each.place and quoted.start <= each.place.end and each.place.start <= quoted.end
    }
    given = {
        name: placed.get(found[0].value, replace(found[0], place=None))
        for name in extracting.NUMBERS
        if len(found := numbers_in(said[name], 0, None)) == 1
    }
    size = given["size"] if "size" in given and given["size"].is_count else None
    names = ("events", "percent") if kind == "binary" else ("mean", "median")
    if not (main := next((name for name in names if name in given), "")):
        return None, size
    if kind == "binary":
        printed = Printed(given[main], is_percent=main == "percent")
    elif said["spread_is"] in ("ci", "iqr", "range"):
        printed = Printed(given[main], low=given.get("low"), high=given.get("high"))
    else:
        printed = Printed(given[main], spread=given.get("spread"))
    return Sighting(printed, around=(f"{main} {SPREAD_NAMES[said['spread_is']]}",), size=size), size
