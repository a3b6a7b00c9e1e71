import json

import pytest

from llm import batch, panel_prompts
from llm.client import Client, Connection
from llm.errors import Halted, Unscorable
from llm.panel import deliberate
from llm.probe import ABSTRACT, CRITERIA, TITLE, probe
from llm.prompt import expected_tokens
from llm.screener import score
from tests.llm.llama import CONTEXT_TOKENS, llama_server  # noqa: F401

# Invented.
RECORDS = [
    (TITLE, ABSTRACT),
    ("Salt intake in rats", "Forty rats ate a salty diet for six weeks. Their kidneys were then weighed."),
    ("Brisk walks for older people with hypertension", ""),
]


@pytest.fixture(scope="module")
def real_client(llama_server):  # noqa: F811
    found = probe(Connection(llama_server, ""))
    with Client(Connection(llama_server, found.model, dialect=found.dialect)) as client:
        yield client


def test_a_real_server_scores_records_for_about_the_tokens_expected(real_client):
    answers = [score(real_client, CRITERIA, *record) for record in RECORDS]
    assert len({answer.probability for answer in answers}) == len(RECORDS)
    for answer in answers:
        assert (answer.probability > 0.5) == json.loads(answer.raw)["answer"].startswith("Include")
    spent = sum(answer.input_tokens + answer.output_tokens for answer in answers)
    characters = sum(len(title + abstract) for title, abstract in RECORDS)
    assert expected_tokens(CRITERIA, len(RECORDS), characters) == pytest.approx(spent, rel=0.2)


def test_a_record_longer_than_a_real_servers_context_is_unscorable(real_client):
    with pytest.raises(Unscorable, match="too long"):
        score(real_client, CRITERIA, TITLE, "walk " * CONTEXT_TOKENS)


def test_the_panel_sits_on_a_real_server(real_client):
    assert real_client.connection.dialect["schema"]
    title, abstract = RECORDS[1]
    found = deliberate(dict.fromkeys(panel_prompts.ROLES, real_client), CRITERIA, title, abstract, 0.5)
    assert [finding.kind for finding in found.findings] == ["inclusion", "exclusion"]
    assert all(finding.quote in title or finding.quote in abstract for finding in found.findings)
    assert all(json.loads(opinion.raw)["confidence"] and opinion.output_tokens for opinion in found.opinions)


def test_a_real_server_without_batches_says_so(real_client):
    with pytest.raises(Halted, match="no Batch API"):
        batch.submit(real_client, CRITERIA, [(1, TITLE, ABSTRACT)], "tag")
