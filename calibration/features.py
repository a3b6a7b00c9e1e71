"""Records as vectors, and how well each matches the criteria."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from calibration.embeddings import WIDTH, embed
from calibration.review import Bools, Floats


@dataclass(frozen=True)
class Features:
    """One row per record. The dot product of two records' rows, over both blocks, is their similarity."""

    words: sparse.csr_array
    meaning: Floats  # No columns without embeddings.
    match: Floats  # Similarity to the criteria, standardized.
    no_abstract: Bools


def build(
    titles: Sequence[str],
    abstracts: Sequence[str],
    criteria: str,
    embeddings: Floats | None = None,
    *,
    exclusion: str = "",
) -> Features:
    texts = [f"{title} {abstract}" for title, abstract in zip(titles, abstracts, strict=True)]
    words = _words([*texts, criteria])
    meaning = np.zeros((len(texts) + 1, 0), np.float32)
    if embeddings is not None:
        meaning = np.vstack([embeddings, embed([criteria], [""])])[:, :WIDTH].astype(np.float32)
        meaning = normalize(meaning - meaning.mean(axis=0)) * np.float32(0.7)
    match = standard(words[:-1] @ words[-1:].toarray()[0]) + standard(meaning[:-1] @ meaning[-1]) / 2
    return Features(words[:-1], meaning[:-1], standard(match), np.array([not a.strip() for a in abstracts], bool))


def standard(values: Floats) -> Floats:
    return (values - values.mean()) / (values.std() + 1e-9) if len(values) else values


def _words(texts: Sequence[str]) -> sparse.csr_array:
    vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2, ngram_range=(1, 2), dtype=np.float32)
    try:
        return sparse.csr_array(vectorizer.fit_transform(re.sub(r"(\w{6})\w+", r"\1", text) for text in texts))
    except ValueError:  # No word occurs twice.
        return sparse.csr_array((len(texts), 1), dtype=np.float32)
