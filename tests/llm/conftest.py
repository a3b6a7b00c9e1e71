import pytest

from llm.client import Client, Connection
from llm.prompt import Criteria
from llm.screener import score
from tests.llm.scripted import MODEL, ScriptedServer

# Invented, like every record and error text in these tests.
KEY = "sk-invented-0123456789abcdefWXYZ"
CRITERIA = Criteria("Does tea help sleep?", "Trials in adults.", "Animal studies.")


def ask(client, title="Tea and sleep"):
    return score(client, CRITERIA, title, "A trial in 40 adults.")


@pytest.fixture
def server():
    with ScriptedServer() as server:
        yield server


@pytest.fixture
def connection(server):
    return Connection(server.base_url, MODEL, KEY)


@pytest.fixture
def client(connection):
    with Client(connection, attempts=3) as client:
        yield client
