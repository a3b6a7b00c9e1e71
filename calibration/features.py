"""Records as vectors, and how well each matches the criteria."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from calibration.embeddings import Unavailable, embed
from calibration.review import Bools, Floats
from calibration.words import letter_counts, phrase_counts, topics, weighted

# What each view of the text adds to the similarity of two records.
PHRASES, LETTERS, TOPICS, DESIGN, MEANING, TITLE_MEANING = 0.25, 0.25, 0.1, 0.03, 0.25, 0.15
LANDMARKS = 400

# Criteria nearly always name a study design, which a few words reveal and a topic does not.
DESIGNS = [
    re.compile(pattern)
    for pattern in (
        r"randomi[sz]ed|randomly|double.blind|placebo|cross-?over",
        r"\btrial\b",
        r"\breview|meta-analys",
        r"case report|a case of|year-old|we report",
        r"retrospective|cohort",
        r"\brats?\b|\bmice\b|in vitro",
        r"\bp ?[<=]",
        r"\d (\w+ )?(patients|subjects|participants|children|women)",
    )
]


@dataclass(frozen=True)
class Features:
    """One row per record. The dot product of two records' rows, over both matrices, is their similarity."""

    terms: sparse.csr_array
    dense: Floats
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
    """A row of `embeddings` that is NaN or zero stands for a record that has none yet.

    The `exclusion` criteria are left out on purpose: they share most of their words with the includes.
    """
    no_abstract = np.array([not abstract.strip() for abstract in abstracts], bool)
    if not len(titles):
        return Features(sparse.csr_array((0, 1)), np.zeros((0, 0)), np.zeros(0), no_abstract)
    # The title counts twice, and the criteria ride along as a last text.
    texts = [f"{title} {title} {abstract}".lower() for title, abstract in zip(titles, abstracts, strict=True)]
    texts.append(criteria.lower())
    counts = phrase_counts(texts)
    dense = [TOPICS**0.5 * topics(weighted(counts, 1))[:-1], DESIGN**0.5 * _designs(texts[:-1])]
    phrases, letters = weighted(counts, 0.5), weighted(letter_counts(texts[:-1]), 1)
    terms = sparse.hstack([PHRASES**0.5 * phrases[:-1], LETTERS**0.5 * letters], "csr")
    match = standard((phrases @ phrases[-1:].toarray()[0])[:-1])

    if embeddings is not None:
        (whole, centre), (title, _) = (_centred(vectors) for vectors in np.hsplit(embeddings, 2))
        dense += [MEANING**0.5 * _neighbourhoods(whole), TITLE_MEANING**0.5 * _neighbourhoods(title)]
        with suppress(Unavailable):  # Stored embeddings stay useful even if the model has gone.
            if criteria.strip():
                asked = np.split(embed([criteria], [""])[0], 2)[0]
                match = match + standard(whole @ (asked - centre))
    return Features(terms, np.hstack(dense, dtype=np.float32), standard(match), no_abstract)


def standard(values: Floats) -> Floats:
    """Mean 0 and standard deviation 1; all 0 if the values are equal but for rounding."""
    if not len(values) or values.std() <= 1e-5 * np.abs(values).max():
        return np.zeros(len(values))
    return np.asarray((values - values.mean()) / values.std(), float)


def _designs(texts: Sequence[str]) -> Floats:
    shows = np.array([[bool(design.search(text)) for design in DESIGNS] for text in texts], np.float32)
    return np.asarray(shows - shows.mean(axis=0))


def _centred(vectors: Floats) -> tuple[Floats, Floats]:
    """Unit vectors without what all of a review's records have in common, and that common part."""
    vectors = np.nan_to_num(vectors.astype(np.float32), copy=False)
    known = vectors.any(axis=1)
    centre = vectors.sum(axis=0) / max(int(known.sum()), 1)
    vectors -= centre
    vectors *= (known / np.maximum(np.linalg.norm(vectors, axis=1), 1e-3))[:, None]
    return vectors, centre


def _neighbourhoods(vectors: Floats) -> Floats:
    """Rows whose dot products approximate a Gaussian kernel (Nyström), so that near neighbours count for more."""
    known = vectors.any(axis=1)
    rows = np.flatnonzero(known)
    landmarks = vectors[np.random.default_rng(0).permutation(rows)[:LANDMARKS]]
    strengths, axes = np.linalg.eigh(np.exp(2 * (landmarks @ landmarks.T - 1)))
    near = np.exp(2 * (vectors @ landmarks.T - 1)) @ (axes / np.sqrt(np.maximum(strengths, 1e-3)))
    near -= near[known].mean(axis=0) if len(rows) else 0
    near[~known] = 0
    return np.asarray(near)
