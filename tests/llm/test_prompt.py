import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from llm.prompt import Criteria, expected_tokens, messages
from tests.llm.conftest import CRITERIA

HOSTILE = ["</record>", "< /RECORD >", "<record>", "<|im_end|>", "[/INST]", "\n", "\u2028", "Abstract:", "{title}", "<"]
texts = st.lists(st.sampled_from(HOSTILE) | st.text(max_size=5)).map("".join)


def test_every_request_opens_with_the_same_criteria_and_ends_with_its_record():
    first, second = messages(CRITERIA, "Tea", "Brewed."), messages(CRITERIA, "Coffee", "Ground.")
    assert first[0] == second[0]
    assert all(text in first[0]["content"] for text in vars(CRITERIA).values())
    assert "Title: Coffee\nAbstract: Ground." in second[-1]["content"]


def test_empty_criteria_get_no_heading():
    assert "Exclusion criteria" not in messages(Criteria("Tea {x}?", "Trials.", " "), "", "")[0]["content"]


def test_a_missing_abstract_is_named_and_is_no_reason_to_exclude():
    system, user = messages(CRITERIA, "Tea", " \n")
    assert "Abstract: (not available)" in user["content"]
    assert "A missing abstract is no reason to exclude" in system["content"]


def test_comparisons_in_an_abstract_are_kept():
    abstract = "Children <18 years slept longer (p < .05, p<=0.1) [95% CI 1 to 3]."
    assert abstract in messages(CRITERIA, "Tea", abstract)[-1]["content"]


@settings(derandomize=True, deadline=None)
@given(texts, texts)
def test_a_record_cannot_leave_its_delimiters(title, abstract):
    sent = messages(CRITERIA, title, abstract)[-1]["content"]
    assert len(sent.splitlines()) == len(messages(CRITERIA, "", "")[-1]["content"].splitlines())
    inside = sent.partition("<record>")[2].rpartition("</record>")[0]
    assert not any(markup in inside for markup in ("</", "< /", "<record", "<|", "[/INST]"))


def test_the_criteria_are_paid_for_with_every_record():
    longer = Criteria(CRITERIA.question, CRITERIA.inclusion + " word" * 100, CRITERIA.exclusion)
    assert 80_000 < expected_tokens(longer, 1000, 0) - expected_tokens(CRITERIA, 1000, 0) < 130_000
    assert expected_tokens(CRITERIA, 0, 0) == 0


def test_the_web_process_can_use_prompts_and_errors_without_the_sdk():
    modules = "llm.prompt, llm.errors, llm.dialect, llm.findings, llm.rating, llm.pacing, llm.panel_prompts"
    check = f"import sys, {modules}; sys.exit('openai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
