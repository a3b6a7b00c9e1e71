import json
import re
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llm.criteria import MOST_CRITERIA, Criterion, split_criteria
from llm.findings import Finding
from llm.prompt import Criteria


def inclusion(text):
    return [criterion.text for criterion in split_criteria(Criteria("", text, ""))]


def exclusion(text):
    return [criterion.text for criterion in split_criteria(Criteria("", "", text))]


@pytest.mark.parametrize(
    "text",
    [
        "Adults\nTrials\nSleep measured",
        "- Adults\r\n\r\n* Trials\r\n•Sleep measured\r\n---",
        "1. Adults\n2) Trials\n(iii) Sleep measured\n4.",
        "- Adults\n    - Trials\n    - Sleep measured",
        "**Inclusion criteria:**\n  a. Adults\n  b. Trials\n  c. Sleep\n     measured",
        "Studies must meet all of the following:\n- Adults\n- Trials\n- Sleep\nmeasured\n- Adults",
    ],
)
def test_a_list_is_split_however_it_was_pasted(text):
    assert inclusion(text) == ["Adults", "Trials", "Sleep measured"]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Design:\n- Trials\n- Cohorts\n\nAdults", "Design: Trials; Cohorts"),
        ("Any of the following:\n1. Trials\n2. Cohorts\n\nAdults", "Any of the following: Trials; Cohorts"),
        ("- Design\n  - Trials\n  - Cohorts\n- Adults", "Design; Trials; Cohorts"),
        ("- Trials, or\n- Cohorts\n- Adults", "Trials, or Cohorts"),
        ("Trials\nOR\nCohorts\nAdults", "Trials OR Cohorts"),
    ],
)
def test_alternatives_stay_one_criterion(text, first):
    assert inclusion(text) == [first, "Adults"]


def test_reasons_to_exclude_are_split_unless_all_must_hold():
    assert exclusion("Any of the following:\n- Animals\n- Reviews") == ["Animals", "Reviews"]
    assert exclusion("Both of:\n- Small\n- Short") == ["Both of: Small; Short"]


def test_long_prose_is_split_by_sentence():
    sentences = [
        "We include trials of any tea, e.g. Assam or Sencha, brewed for 2.5 minutes or more.",
        "They must compare tea vs. Water in adults who live at home and sleep badly.",
        "Sleep must be measured with a diary or a device for at least a week.",
    ]
    assert inclusion(" ".join(sentences)) == sentences


def test_the_question_stands_in_for_inclusion_criteria():
    assert split_criteria(Criteria("Does tea\nhelp?", " ", "Animals")) == [
        Criterion("Does tea help?", "inclusion"),
        Criterion("Animals", "exclusion"),
    ]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["", "- ", "  - ", "\n", "\t1. "]), st.sampled_from(["", ":", " or", "."]))))
def test_no_words_are_lost_and_the_cap_holds(lines):
    text = "\n".join(f"{before}Word{number}{after}" for number, (before, after) in enumerate(lines * 3))
    found = inclusion(text)
    assert len(found) <= MOST_CRITERIA
    assert re.findall(r"Word\d+", " ".join(found)) == re.findall(r"Word\d+", text)


def test_only_a_failed_criterion_with_a_quote_excludes():
    findings = [
        Finding("Adults", kind, answer, quote)
        for kind in ("inclusion", "exclusion")
        for answer in ("met", "not met", "not reported")
        for quote in ("", "in rats")
    ]
    assert [Finding(**json.loads(json.dumps(asdict(finding)))) for finding in findings if finding.excludes] == [
        Finding("Adults", "inclusion", "not met", "in rats"),
        Finding("Adults", "exclusion", "met", "in rats"),
    ]
