import pytest

from extraction.numbers.extracting import check
from extraction.numbers.results import Question
from tests.extraction.numbers.layouts import BINARY, CONTINUOUS

SHIVERING = {"events1": 6, "n1": 40, "events2": 15, "n2": 38}
PAIN = {"mean1": 2.4, "sd1": 1.1, "n1": 40, "mean2": 3.6, "sd2": 1.4, "n2": 38}


def ask(document, outcome, proposal=(), **more):
    return check(document, Question("Warm socks", "Usual care", outcome, **more), dict(proposal))


def numbers(result):
    return {name: value.number for name, value in result.values.items()}


@pytest.mark.parametrize("layout", BINARY)
def test_counts_are_read_from(layout):
    assert numbers(ask(BINARY[layout], "Shivering")) == SHIVERING


@pytest.mark.parametrize("layout", CONTINUOUS)
def test_means_are_read_from(layout):
    assert numbers(ask(CONTINUOUS[layout], "Pain")) == pytest.approx(PAIN, rel=0.01)
