import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llm.labels import read
from llm.replies import Position
from tests.llm.scripted import position

repeatable = settings(derandomize=True, deadline=None)


def probability(*positions):
    reading = read([Position(**each) for each in positions])
    return reading and reading.probability


def certain(*tokens):
    return [position(token, {token: 1}) for token in tokens]


def test_the_two_labels_share_the_probability():
    assert probability(position("Include", {"Include": 0.6, "Exclude": 0.2, "The": 0.2})) == pytest.approx(0.75)


def test_spellings_of_a_label_add_up():
    chances = {"Exclude": 0.4, " exclude": 0.1, "Excluded": 0.1, "INCLUDE": 0.1, " Include": 0.2, "In": 0.1}
    assert probability(position("Exclude", chances)) == pytest.approx(0.4)


@pytest.mark.parametrize("other", ["I", "Inclusion", "Includes", "Inc.", "Yes", "Not", "include2", "不include"])
def test_other_words_do_not_count(other):
    assert probability(position("Exclude", {"Exclude": 0.45, other: 0.4, "Include": 0.15})) == pytest.approx(0.25)


def test_a_label_listed_in_place_of_markdown_counts_against_the_label_after_it():
    opening = position("**", {"**": 0.6, "Exclude": 0.4})
    assert probability(opening, position("Include", {"Include": 0.9, "Exclude": 0.1})) == pytest.approx(0.54)


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ({"Include": 0.5, "The": 0.1, "A": 0.05}, 0.5 / 0.55),
        ({"Include": 0.9, "The": 0.09}, 0.9 / 0.91),
        ({"Include": 0.9, "The": 0.09, "Exclude": 0}, 0.9 / 0.91),
    ],
)
def test_a_label_that_is_not_listed_gets_the_most_it_could_have_had(chances, expected):
    assert probability(position("Include", chances)) == pytest.approx(expected)


@pytest.mark.parametrize("listed", [None, [], [{"token": "Exclude", "logprob": None}]])
def test_the_written_token_counts_when_no_others_are_listed(listed):
    assert probability({"token": "Include", "logprob": math.log(0.8), "top_logprobs": listed}) == pytest.approx(0.8)


def test_labels_without_log_probabilities_give_no_probability():
    assert probability(position("Include", {"Include": 0, "Exclude": 0, "The": 0.5})) is None


@pytest.mark.parametrize(
    "tokens",
    [
        [],
        ["**"],
        ["In"],
        ["In", " this", " study"],
        ["In", "cludes", " adults"],
        ["Do", " not", " include"],
        ["Include", " or", " Exclude"],
        ["Include", "/", "Exclude"],
        ["Exclude", ":", " no"],
        ["<think>", "Include", " adults"],
    ],
)
def test_an_answer_that_gives_no_label_has_no_probability(tokens):
    assert probability(*(position(token, {"Include": 0.1, "Exclude": 0.1, token: 0.5}) for token in tokens)) is None


@repeatable
@given(
    include=st.floats(1e-6, 0.5),
    exclude=st.floats(1e-6, 0.5),
    lead=st.sampled_from([[], ["\n"], ["**"], ['"'], ["**", "Decision", ":**"], ["<think>", "\n\n", "</think>", "\n"]]),
    glued=st.sampled_from(["", " ", "*", " “"]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    split=st.integers(1, 7),
    tail=st.sampled_from([[], ["."], ["d"], ["**"], [":", " no", " trial", " would", " exclude", " it"]]),
)
def test_how_a_label_is_dressed_or_split_changes_nothing(include, exclude, lead, glued, case, split, tail):
    written = case("include" if include > exclude else "exclude")
    chances = {glued + case("include")[:split]: include, glued + case("exclude")[:split]: exclude}
    label = position(glued + written[:split], chances)
    found = probability(*certain(*lead), label, *certain(written[split:], *tail))
    assert found == pytest.approx(include / (include + exclude))


tokens = st.sampled_from(["Include", " exclude", "In", "Ex", "clude", "**", " ", "E", ""]) | st.text(max_size=3)
alternatives = st.fixed_dictionaries({"token": tokens, "logprob": st.floats() | st.floats(-30, 0) | st.none()})
positions = st.builds(lambda own, listed: {**own, "top_logprobs": listed}, alternatives, st.lists(alternatives))


@settings(repeatable, max_examples=300)
@given(st.lists(positions, max_size=4))
def test_any_tokens_give_finite_log_odds_or_nothing(answer):
    found = probability(*answer)
    if found is not None:
        assert 0 < found < 1
        assert "clude" in "".join(each["token"] for each in answer).lower()


@repeatable
@given(st.floats(0.3, 0.9), st.floats(0.001, 0.04), st.floats(0.01, 1))
def test_cutting_a_label_from_the_list_never_makes_the_answer_surer(written, last, share):
    listed = {"Exclude": written, "The": last}
    whole = probability(position("Exclude", {**listed, "Include": last * share}))
    assert whole - 1e-12 <= probability(position("Exclude", listed)) < 0.5
