"""Records as vectors, and how well each matches the criteria."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from calibration.embeddings import Unavailable, embed
from calibration.review import Bools, Floats
from calibration.words import BATCH, counted, letter_counts, topics, weighted

# What each view of the text adds to the similarity of two records.
PHRASES, LETTERS, TOPICS, DESIGN, MEANING, TITLE_MEANING = 0.25, 0.25, 0.1, 0.03, 0.25, 0.15
LANDMARKS = 400

# Criteria nearly always name a study design, which a few words reveal and a topic does not. Each sign stands apart and
# starts with its letters, and then looks behind them, as that is searched for many times as fast.
DESIGNS = [
    [re.compile(sign) for sign in signs]
    for signs in (
        (r"random(?:i[sz]ed|ly)", r"double.blind", r"placebo", r"cross-?over"),
        (r"trial(?<!\wtrial)\b",),
        (r"review(?<!\wreview)", r"meta-analys"),
        (r"case (?:report|of(?<=a case of))", r"year-old", r"we report"),
        (r"retrospective", r"cohort"),
        (r"rat(?<!\wrat)s?\b", r"mice(?<!\wmice)\b", r"in vitro"),
        (r"p(?<!\wp) ?[<=]",),
        (r"\d (\w+ )?(patients|subjects|participants|children|women)",),
    )
]


class Vectors(NamedTuple):
    """The dot product of two records' rows, over both matrices, is their similarity."""

    terms: sparse.csr_array
    dense: Floats


@dataclass(frozen=True)
class Features:
    """One row per record."""

    vectors: Callable[[], Vectors]  # Most of the work, and put off: there is no use for them until the first include.
    match: Floats  # Similarity to the criteria, standardized.
    no_abstract: Bools


def build(titles: Sequence[str], abstracts: Sequence[str], criteria: str, embeddings: Floats | None = None) -> Features:
    """A row of `embeddings` that is NaN or zero stands for a record that has none yet.

    Leave those for exclusion out of the `criteria`: they share most of their words with the includes.
    """
    no_abstract = np.array([not abstract.strip() for abstract in abstracts], bool)
    if not len(titles):
        return Features(lambda: Vectors(sparse.csr_array((0, 1)), np.zeros((0, 0))), np.zeros(0), no_abstract)

    def texts() -> Iterator[str]:
        """The title counts twice."""
        return (f"{title} {title} {abstract}".lower() for title, abstract in zip(titles, abstracts, strict=True))

    counts = counted(chain(texts(), [criteria.lower()]))  # The criteria ride along as a last text.
    phrases = weighted(counts.phrases, 0.5)
    match = standard((phrases @ phrases[-1:].toarray()[0])[:-1])
    meanings = []
    if embeddings is not None:
        (whole, centre), (title, _) = (_centred(vectors) for vectors in np.hsplit(embeddings, 2))
        meanings = [(MEANING, whole), (TITLE_MEANING, title)]
        with suppress(Unavailable):  # Stored embeddings stay useful even if the model has gone.
            if criteria.strip():
                asked = np.split(embed([criteria], [""])[0], 2)[0]
                match = match + standard(whole @ (asked - centre))

    def vectors() -> Vectors:
        dense = [TOPICS**0.5 * topics(weighted(counts.phrases, 1))[:-1], DESIGN**0.5 * _designs(texts())]
        dense += [weight**0.5 * _neighbourhoods(meaning) for weight, meaning in meanings]
        letters = weighted(letter_counts(counts.words[:-1], counts.vocabulary), 1)
        # In parts, as joining them whole takes five times the memory of the result.
        parts = (slice(start, min(start + BATCH, len(titles))) for start in range(0, len(titles), BATCH))
        terms = sparse.vstack([sparse.hstack([PHRASES**0.5 * phrases[at], LETTERS**0.5 * letters[at]]) for at in parts])
        return Vectors(terms, np.hstack(dense, dtype=np.float32))

    return Features(_once(vectors), standard(match), no_abstract)


def _once(make: Callable[[], Vectors]) -> Callable[[], Vectors]:
    """Unlike `cache` alone, this lets go of all that they were made from."""
    waiting = [make]

    @cache
    def made() -> Vectors:
        vectors = waiting[0]()
        waiting.clear()
        return vectors

    return made


def standard(values: Floats) -> Floats:
    """Mean 0 and standard deviation 1; all 0 if the values are equal but for rounding."""
    if not len(values) or values.std() <= 1e-5 * np.abs(values).max():
        return np.zeros(len(values))
    return np.asarray((values - values.mean()) / values.std(), float)


def _designs(texts: Iterable[str]) -> Floats:
    shows = np.array([[any(sign.search(text) for sign in signs) for signs in DESIGNS] for text in texts], np.float32)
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
