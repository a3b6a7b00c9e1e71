import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llm.prompt import inert
from llm.quotes import find_quote

TITLE = "Tea for Ménière’s disease"
ABSTRACT = "A double–blind\ntrial in female rats, not in adults. Doses were <18 mg or 1.5 g of <i>Camellia</i> ﬁbre."


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("“a DOUBLE-blind  trial.”", "A double–blind\ntrial"),
        ("Title: Tea for Meniere's", "Tea for Ménière’s"),
        ("< 18mg", "<18 mg"),
        ("of ‹i>Camellia‹/i> fibre", "of <i>Camellia</i> ﬁbre"),
        ("trial … in adults...", "trial in female rats, not in adults"),
        ("female rats [...] adults", "female rats, not in adults"),
    ],
)
def test_a_quote_gives_the_records_own_text(quote, found):
    assert find_quote(quote, TITLE, ABSTRACT) == found


@pytest.mark.parametrize(
    "quote", ["", "...", "in", "a … in", "male rats", "in adult", ">18 mg", "15 g of", "adults … rats", "trial in mice"]
)
def test_a_quote_that_is_invented_altered_or_empty_of_content_is_not_found(quote):
    assert find_quote(quote, TITLE, ABSTRACT) == ""


def test_the_prompts_stand_in_for_a_missing_abstract_is_no_quote():
    assert find_quote("Abstract: (not available)", TITLE, "") == ""


def test_a_script_without_spaces_can_be_quoted():
    assert find_quote("四十只大鼠", "", "本研究使用四十只大鼠进行实验") == "四十只大鼠"


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text(), st.text())
def test_whatever_the_model_saw_is_found_as_the_record_has_it(before, middle, after):
    abstract = f"{before} start {middle} finish {after}"
    found = find_quote(inert(f"start {middle} finish"), "", abstract)
    assert found.startswith("start")
    assert found in abstract
