"""Embeddings kept on disk, so that a review is embedded once however often it is simulated."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

import numpy as np
from platformdirs import user_cache_path

from calibration.embeddings import MODEL, embed
from calibration.review import Floats

CHUNK = 250  # Records per file: an interrupted run loses a few seconds.


def cached_embeddings(
    titles: Sequence[str], abstracts: Sequence[str], progress: Callable[[int], None] = lambda done: None
) -> Floats:
    """As `embed`. `progress` is told how many records are done, whenever some had to be embedded."""
    chunks = []
    for start in range(0, len(titles), CHUNK):
        texts = list(titles[start : start + CHUNK]), list(abstracts[start : start + CHUNK])
        path = _path(*texts)
        try:
            chunks.append(np.load(path, allow_pickle=False))
        except (OSError, ValueError, EOFError):
            chunks.append(embed(*texts))
            _store(path, chunks[-1])
            progress(start + len(chunks[-1]))
    return np.vstack(chunks)


def _path(titles: list[str], abstracts: list[str]) -> Path:
    digest = sha256(json.dumps([MODEL, titles, abstracts]).encode()).hexdigest()
    return user_cache_path("recallibrate") / "embeddings" / f"{digest}.npy"


def _store(path: Path, vectors: Floats) -> None:
    with suppress(OSError):  # A cache that cannot be written only costs time.
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{uuid4()}.npy")
        np.save(partial, vectors)
        partial.replace(path)
