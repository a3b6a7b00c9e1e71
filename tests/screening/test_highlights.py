import html
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from screening.queue.highlights import marked, sections

TEXT = st.lists(st.sampled_from(["Results", ":", " ", ".", "\n", "<b>", "&", "amp", "mark", "x", "*"])).map("".join)


def test_headings_split_an_abstract_however_they_are_typed():
    assert sections("Objective:To see.Materials and methods: We did. RESULTS: Ratio: 2.\nMore.") == [
        ("Objective", "To see."),
        ("Materials and methods", "We did."),
        ("RESULTS", "Ratio: 2."),
        ("", "More."),
    ]


def test_terms_match_whole_words_unless_they_end_in_a_star():
    assert marked("Rat trial: operated, Randomised.", ["random*"], ["rat"]) == (
        '<mark class="exclude">Rat</mark> trial: operated, <mark class="include">Randomised</mark>.'
    )


@settings(derandomize=True)
@given(TEXT)
def test_sections_lose_no_text(abstract):
    shown = "".join(heading + text for heading, text in sections(abstract))
    assert re.sub(r"[\s:]", "", shown) == re.sub(r"[\s:]", "", abstract)


@settings(derandomize=True)
@given(TEXT, st.lists(TEXT, max_size=3), st.lists(TEXT, max_size=3))
def test_marking_adds_marks_and_nothing_else(text, include, exclude):
    plain = re.sub(r'<mark class="\w+">|</mark>', "", marked(text, include, exclude))
    assert "<" not in plain
    assert html.unescape(plain) == text
