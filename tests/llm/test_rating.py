import pytest

from llm.rating import HIGH, LOW, MEDIUM, VERY_HIGH, escalates, rate_alone, rate_panel


@pytest.mark.parametrize(("percent", "rating"), [(50, LOW), (69, LOW), (70, MEDIUM), (90, HIGH), (99, VERY_HIGH)])
def test_the_screener_is_rated_alike_for_either_answer(percent, rating):
    assert rate_alone(percent / 100) == rate_alone((100 - percent) / 100) == rating


@pytest.mark.parametrize(
    ("probability", "built_in", "expected"),
    [
        (0.8, True, True),
        (0.2, None, True),
        (0.01, True, True),
        (0.95, False, True),
        (0.95, True, False),
        (0, None, False),
    ],
)
def test_doubt_or_disagreement_escalates(probability, built_in, expected):
    assert escalates(probability, built_in) is expected


@pytest.mark.parametrize(
    ("probability", "agents", "rating"),
    [
        (0.95, [(True, "high"), (True, "high")], VERY_HIGH),
        (0.95, [(True, "high"), (True, "medium")], HIGH),
        (0.4, [(True, "high"), (True, "high")], HIGH),
        (None, [(True, "high"), (True, "high")], HIGH),
        (0.05, [(True, "high"), (True, "high")], MEDIUM),
        (0.95, [(True, "high"), (False, "low"), (True, "high")], MEDIUM),
        (0.6, [(True, "high"), (False, "high"), (True, "high")], LOW),
        (0.05, [(False, "high"), (True, "low"), (True, "low")], LOW),
    ],
)
def test_each_doubt_lowers_the_panels_rating(probability, agents, rating):
    assert rate_panel(True, probability, agents) == rating
