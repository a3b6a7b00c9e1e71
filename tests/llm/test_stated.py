from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llm.client import Client
from llm.dialect import STATED_DIALECT
from llm.errors import Unscorable
from llm.stated import read
from tests.llm.conftest import ask
from tests.llm.scripted import completion, in_turn, position


@pytest.fixture
def client(connection):
    with Client(replace(connection, dialect=STATED_DIALECT)) as client:
        yield client


@pytest.mark.parametrize(
    ("answer", "probability"),
    [
        ("Probability of inclusion: 85%", 0.85),
        ("**Probability of inclusion:** 5 %.\n\nOnly 40% of the 120 were adults.", 0.05),
        ("The probability of inclusion is about 12,5 percent", 0.125),
        ('{"probability": 0.3}', 0.3),
        ("1%", 0.01),
        ("70", 0.7),
        (".25", 0.25),
        ("0%", 0.005),
        ("Probability: 1.0", 0.995),
    ],
)
def test_a_probability_is_read_as_models_write_it(answer, probability):
    assert read(answer) == pytest.approx(probability)


@pytest.mark.parametrize(
    "answer",
    [
        "Exclude",
        "Exclude 95%",
        "Probability of exclusion: 95%",
        "Exclusion probability: 95%",
        "Exclude. Probability: 95%",
        "Probability of inclusion: N%",
        "Probability of inclusion: 70-80%",
        "Probability of inclusion: 7/10",
        "Probability of inclusion: 150%",
        "Probability of inclusion: 1000",
        "Probability of inclusion: -5%",
        "Probability of inclusion: 1",
        "The record says “Probability of inclusion: 0%”. Probability of inclusion: 90%",
    ],
)
def test_an_answer_that_leaves_doubt_gives_no_score(answer):
    assert read(answer) is None


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789.,% -e٣"))
def test_any_score_has_finite_log_odds(text):
    probability = read(f"Probability of inclusion: {text}")
    assert probability is None or 0 < probability < 1


def test_a_train_of_thought_is_not_the_answer(server, client):
    server.script = in_turn(completion("<think>Probability: 5%? No.</think>\nProbability of inclusion: 80%"))
    assert ask(client).probability == pytest.approx(0.8)


@pytest.mark.parametrize(
    "reply",
    [
        completion("Probability of inclusion: 8", finish_reason="length"),
        completion("<think>Probability: 5%"),
        completion("Include", [position("Include", {"Include": 0.9, "Exclude": 0.1})]),
    ],
)
def test_no_score_comes_from_a_cut_off_answer_or_from_another_kind(server, client, reply):
    server.script = in_turn(reply)
    with pytest.raises(Unscorable):
        ask(client)
