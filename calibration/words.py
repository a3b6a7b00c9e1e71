"""Texts as sparse vectors of terms, and as the topics that those terms fall into."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils import murmurhash3_32
from sklearn.utils.extmath import randomized_svd

from calibration.review import Floats, Ints

TOPICS = 100
TOPIC_TEXTS = 5000  # Topics are found in at most this many texts, so that large reviews cost no more.
MOST_LETTER_GROUPS = 30_000_000  # Over all texts. Past about 20,000 abstracts the commonest groups make way.
STEM = 6  # Cutting each word to six letters stems it about equally well in most languages.
PHRASES = 2**22  # Columns, over which phrases are spread by their hash.
BATCH = 5000

_SPACED = bytes(code if code > 127 or re.match(r"\w", chr(code)) else ord(" ") for code in range(256))
_OTHER_MARKS = re.compile(r"[^\x00-\x7f\w]")


@dataclass(frozen=True)
class Counts:
    """One row per text."""

    phrases: csr_array  # Stems, and pairs of stems.
    words: csr_array
    vocabulary: list[str]


def counted(texts: Iterable[str]) -> Counts:
    """What scikit-learn's vectorizers would count. Turning words into numbers first is several times as quick."""
    numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
    vocabulary: list[str] = []
    phrases, words, left = [], [], iter(texts)
    while batch := [np.fromiter(map(numbers.__getitem__, _words(text)), np.int32) for text in islice(left, BATCH)]:
        vocabulary += map(bytes.decode, islice(numbers, len(vocabulary), None))
        row, word = np.repeat(np.arange(len(batch)), list(map(len, batch))), np.concatenate(batch)
        words.append(_tally(row, word, (len(batch), len(vocabulary))))
        phrases.append(_tally(*_phrases(row, word, vocabulary), (len(batch), PHRASES)))
    for part in words:
        part.resize(part.shape[0], len(vocabulary))
    return Counts(vstack(phrases), vstack(words), vocabulary)


def _words(text: str) -> list[bytes]:
    """Runs of letters and digits."""
    return (text if text.isascii() else _OTHER_MARKS.sub(" ", text)).encode().translate(_SPACED).split()


def _phrases(row: Ints, word: Ints, vocabulary: list[str]) -> tuple[Ints, Ints]:
    """The row and column of each stem and of each pair of neighbours. Single letters are passed over."""
    word, used = pd.factorize(word)
    stem_of, stems = pd.factorize(np.array([vocabulary[at][:STEM] if vocabulary[at][1:] else None for at in used], "O"))
    stem = stem_of[word]
    row, stem = row[stem >= 0], stem[stem >= 0]
    paired = row[1:] == row[:-1]
    pair, pairs = pd.factorize((stem[:-1] * len(stems) + stem[1:])[paired])
    names = map(" ".join, zip(stems[pairs // len(stems)], stems[pairs % len(stems)], strict=True))
    return np.r_[row, row[1:][paired]], np.r_[_columns(stems)[stem], _columns(names)[pair]]


def _columns(phrases: Iterable[str]) -> Ints:
    return np.abs(np.fromiter(map(murmurhash3_32, phrases), np.int64)) % PHRASES


def _tally(row: Ints, column: Ints, shape: tuple[int, int]) -> csr_array:
    cells, times = np.unique(row << 32 | column, return_counts=True)
    starts = np.searchsorted(cells, np.arange(shape[0] + 1) << 32)
    return csr_array((times.astype(np.float32), cells.astype(np.int32), starts.astype(np.int32)), shape)


def letter_counts(words: csr_array, vocabulary: list[str]) -> csr_array:
    """Groups of four letters, which match across spellings, compounds, and scripts that have no spaces."""
    if not words.nnz:
        return csr_array((words.shape[0], 1), dtype=np.float32)
    used = words[:, : words.indices.max() + 1]
    # Splitting each distinct word once is several times quicker than splitting every text.
    letters = CountVectorizer(analyzer="char_wb", ngram_range=(4, 4), dtype=np.float32)
    order = sorted(range(used.shape[1]), key=vocabulary.__getitem__)
    groups = csr_array(letters.fit_transform(vocabulary[at] for at in order))[np.argsort(order)]
    uses = used.sum(axis=0, dtype=float) @ groups
    rarest = np.argsort(uses, kind="stable")
    return used @ groups[:, np.sort(rarest[np.cumsum(uses[rarest]) <= MOST_LETTER_GROUPS])]


def weighted(counts: csr_array, rarity: float) -> csr_array:
    """TF-IDF with unit rows, the IDF raised to the power `rarity`. Terms that only one text has are dropped."""
    texts_with = np.zeros(counts.shape[1], np.int64)
    np.add.at(texts_with, counts.indices, 1)  # Unlike `bincount`, it makes no copy twice their size.
    shared = texts_with > 1
    if not shared.any():
        return csr_array((counts.shape[0], 1), dtype=np.float32)
    terms = counts[:, shared]
    idf = (1 + np.log((1 + counts.shape[0]) / (1 + texts_with[shared]))).astype(np.float32)
    np.log(terms.data, out=terms.data)
    terms.data += 1
    terms.data *= (idf**rarity)[terms.indices]
    return normalize(terms, copy=False)


def topics(terms: csr_array) -> Floats:
    """Latent semantic analysis, with unit rows. It lets a decision speak for records that use other words."""
    some = terms[:: 1 + terms.shape[0] // TOPIC_TEXTS]
    used = np.flatnonzero(np.bincount(some.indices))
    if min(some.shape[0], len(used)) < 2:
        return np.zeros((terms.shape[0], 0), np.float32)
    _, _, axes = randomized_svd(some[:, used], TOPICS, n_iter=4, random_state=0)
    scores = terms[:, used] @ axes.T
    return np.asarray(normalize(scores - scores.mean(axis=0), copy=False))
