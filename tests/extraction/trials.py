"""An invented trial, and what an LLM may say of it."""

import json

from llm.extracting import NUMBERS
from tests.llm import scripted

SHIVERING = {"intervention": "Warm socks", "comparator": "Usual care", "name": "Shivering", "type": "binary"}


def article(place, events1=8, events2=20):
    return f"""Warm socks in {place}: an invented trial

Results

Table 1. Outcomes

| Outcome | Warm socks (n = 40) | Usual care (n = 50) |
| Shivering, n (%) | {events1} ({events1 / 0.4:.1f}) | {events2} ({events2 / 0.5:.1f}) |
| Pain score, mean (SD) | 2.4 (1.1) | 3.6 (1.4) |
""".encode()


def says(events1, events2):
    blank = dict.fromkeys(NUMBERS, "unknown") | {"source": "", "spread_is": "none"}
    arms = {"intervention": {"events": events1, "size": "40"}, "comparator": {"events": events2, "size": "50"}}
    return scripted.completion(json.dumps({"type": "binary"} | {name: blank | arm for name, arm in arms.items()}))
