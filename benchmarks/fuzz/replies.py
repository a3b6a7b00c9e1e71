"""What an LLM's server may send, through the real client. Only the connection is left out."""

import json
from pathlib import Path
from typing import Any

from benchmarks.fuzz.documents import QUESTIONS
from benchmarks.fuzz.trials import Target
from extraction.numbers.extracting import extract
from llm import full_text, panel, screener
from llm.client import Client, Connection
from llm.errors import Halted, Unscorable
from llm.failures import failure
from llm.panel_prompts import ROLES
from llm.prompt import Criteria
from llm.transport import Reply
from screening.documents.reading import read
from tests.extraction.trials import article, says
from tests.llm import scripted

CRITERIA = Criteria("Do socks help?", "Adults", "")
TITLE, ABSTRACT = "Warm socks", "We gave 40 adults warm socks."
WORDS = rb"<think>|</think>|Include|probability: |\"|\\u0000|\\ud800|\n|...|model ".split(b"|")


class Canned(Client):
    body_text = ""

    def post(self, path: str, shape: type[Reply], *_: Any, **__: Any) -> Reply:
        return self._read(lambda: self.body_text, shape)


def replies(folder: Path) -> Target:
    """A seed's first line says what was asked for."""
    plain, stated = (
        Canned(Connection("http://127.0.0.1/v1", "model", "sk-invented-key", dialect), attempts=1)
        for dialect in ({}, {"method": "stated"})
    )
    document = read(article("Oslo"))
    asks = {
        "label": lambda: screener.score(plain, CRITERIA, TITLE, ABSTRACT),
        "stated": lambda: screener.score(stated, CRITERIA, TITLE, ABSTRACT),
        "panel": lambda: panel.deliberate(dict.fromkeys(ROLES, plain), CRITERIA, TITLE, ABSTRACT, 0.5),
        "text": lambda: full_text.assess(plain, CRITERIA, TITLE, [ABSTRACT]),
        "numbers": lambda: extract(document, QUESTIONS[0], plain),
        "error": lambda: str(failure(400, plain.body_text, {}, plain.key)),
    }

    def answer(data: bytes) -> object:
        asked, _, plain.body_text = data.decode(errors="replace").partition("\n")
        stated.body_text = plain.body_text
        try:
            return asks.get(asked, asks["label"])()
        except Unscorable as error:
            return str(error), error.raw, error.input_tokens, error.output_tokens

    agents = {"1": {"quote": "40 adults", "answer": "met"}, "confidence": "high", "argument": "It fits."}
    agents |= {"criterion": "1", "quote": "warm ... socks", "holds": "no", "decision": "include"}
    said = scripted.completion(json.dumps(agents))
    seeds = scripted.answer(0.9), scripted.stated(0.9), said, said, says("8", "20"), scripted.error(400)
    bodies = [f"{asked}\n{json.dumps(seed.body)}".encode() for asked, seed in zip(asks, seeds, strict=True)]
    return Target(answer, bodies, (Halted,), WORDS)
