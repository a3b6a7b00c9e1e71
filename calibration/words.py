"""Texts as sparse vectors of terms, and as the topics that those terms fall into."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from calibration.review import Floats

TOPICS = 100
TOPIC_TEXTS = 5000  # Topics are found in at most this many texts, so that large reviews cost no more.
MOST_LETTER_GROUPS = 30_000_000  # Over all texts. Past about 20,000 abstracts the commonest groups make way.
STEM = re.compile(r"\b(\w\w\w?\w?\w?\w?)\w*")


def phrase_counts(texts: Sequence[str]) -> csr_array:
    """Words and pairs of words. Cutting each word to six letters stems it about equally well in most languages."""
    hasher = HashingVectorizer(
        tokenizer=STEM.findall,
        token_pattern=None,
        ngram_range=(1, 2),
        n_features=2**22,
        alternate_sign=False,
        norm=None,
        dtype=np.float32,
    )
    return csr_array(hasher.transform(texts))


def letter_counts(texts: Sequence[str]) -> csr_array:
    """Groups of four letters, which match across spellings, compounds, and scripts that have no spaces."""
    words = CountVectorizer(token_pattern=r"\w+", dtype=np.float32)
    if not any(re.search(r"\w", text) for text in texts):
        return csr_array((len(texts), 1), dtype=np.float32)
    counts = csr_array(words.fit_transform(texts))
    # Splitting each distinct word once is several times quicker than splitting every text.
    letters = CountVectorizer(analyzer="char_wb", ngram_range=(4, 4), dtype=np.float32)
    groups = csr_array(letters.fit_transform(words.get_feature_names_out()))
    uses = counts.sum(axis=0, dtype=float) @ groups
    rarest = np.argsort(uses, kind="stable")
    return counts @ groups[:, np.sort(rarest[np.cumsum(uses[rarest]) <= MOST_LETTER_GROUPS])]


def weighted(counts: csr_array, rarity: float) -> csr_array:
    """TF-IDF with unit rows, the IDF raised to the power `rarity`. Terms that only one text has are dropped."""
    texts_with = np.bincount(counts.indices, minlength=counts.shape[1])
    shared = texts_with > 1
    if not shared.any():
        return csr_array((counts.shape[0], 1), dtype=np.float32)
    terms = counts[:, shared]
    idf = (1 + np.log((1 + counts.shape[0]) / (1 + texts_with[shared]))).astype(np.float32)
    terms.data = (1 + np.log(terms.data)) * (idf**rarity)[terms.indices]
    return normalize(terms, copy=False)


def topics(terms: csr_array) -> Floats:
    """Latent semantic analysis, with unit rows. It lets a decision speak for records that use other words."""
    some = terms[:: 1 + terms.shape[0] // TOPIC_TEXTS]
    used = np.unique(some.indices)
    if min(some.shape[0], len(used)) < 2:
        return np.zeros((terms.shape[0], 0), np.float32)
    _, _, axes = randomized_svd(some[:, used], TOPICS, n_iter=4, random_state=0)
    scores = terms[:, used] @ axes.T
    return np.asarray(normalize(scores - scores.mean(axis=0), copy=False))
