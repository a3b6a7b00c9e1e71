"""JSON schemas in the strict form that providers accept, and answers that may or may not have kept to them."""

import json
from typing import Any

from llm.text import storable

Schema = dict[str, Any]

# Models break lines inside strings.
DECODER = json.JSONDecoder(strict=False)


def object_of(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def text_of(longest: int) -> Schema:
    """Bounded, or a small model may never close the string."""
    return {"type": "string", "maxLength": longest}


def choice_of(*choices: str) -> Schema:
    return {"type": "string", "enum": list(choices)}


def read(answer: str, schema: Schema) -> dict[str, Any]:
    """The one JSON object in an answer, which may be fenced or have words around it. Raises ValueError."""
    try:
        found, end = DECODER.raw_decode(answer, answer.index("{"))
    except RecursionError:
        raise ValueError("nested too deeply") from None
    # One of the two may be an echo of the record.
    if "{" in answer[end:]:
        raise ValueError("more than one object")
    return dict(_fitted(found, schema))


def _fitted(value: object, schema: Schema) -> Any:
    """Forgives what changes no meaning: letter case, extra keys, null for no text, 2 for "2", true for "yes"."""
    if schema["type"] == "object":
        if not isinstance(value, dict):
            raise ValueError("not an object")
        given = {name.lower(): each for name, each in value.items()}
        return {name: _fitted(given.get(name), part) for name, part in schema["properties"].items()}
    if isinstance(value, dict | list):
        raise ValueError("not text")
    text = ("yes" if value else "no") if isinstance(value, bool) else "" if value is None else str(value)
    if "enum" not in schema:
        return storable(text[: schema["maxLength"]])
    choice = " ".join(text.lower().replace("_", " ").split())
    if choice in ("", "0") and "none" in schema["enum"]:
        return "none"
    if choice not in schema["enum"]:
        raise ValueError("not one of the choices")
    return choice
