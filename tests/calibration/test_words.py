import re

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import HashingVectorizer

from calibration import words

TEXTS = st.lists(st.text("ab_1 -.é音’\n", max_size=30) | st.text(max_size=8), min_size=1, max_size=7)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(TEXTS)
@example(["randomised, randomized a trial", "", "x", "trial of nan"])
def test_words_and_phrases_are_those_that_a_plain_vectorizer_counts(texts):
    batch, words.BATCH = words.BATCH, 3
    try:
        counts = words.counted(texts)
    finally:
        words.BATCH = batch
    stems = re.compile(r"\b(\w{2,6})\w*").findall
    options = {"n_features": words.PHRASES, "alternate_sign": False, "norm": None, "lowercase": False}
    plain = HashingVectorizer(tokenizer=stems, token_pattern=None, ngram_range=(1, 2), **options).transform(texts)
    assert (counts.phrases != plain).nnz == 0
    for text, row in zip(texts, counts.words.toarray().astype(int), strict=True):
        assert sorted(np.repeat(counts.vocabulary, row)) == sorted(re.findall(r"\w+", text))
