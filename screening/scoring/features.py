"""A project's records as the model sees them. Kept between refits, as a decision does not change them."""

from dataclasses import dataclass

import numpy as np

from calibration import embeddings, features
from calibration.review import Floats, Ints, positions
from screening.models import Embedding, Project, Record
from screening.scoring.cache import Cache

EMBEDDED_ENOUGH = 0.95
CACHED_RECORDS = 200_000  # At up to 10 kB each.


@dataclass(frozen=True)
class Corpus:
    ids: Ints
    features: features.Features
    embedded: bool


_cache = Cache[Corpus | None](CACHED_RECORDS, lambda held: len(held.ids) if held else 1)


def corpus(project: Project) -> Corpus | None:
    criteria = project.criteria.texts
    return _cache.get(project, (project.edition, criteria), lambda: _build(project, criteria))


def _build(project: Project, criteria: tuple[str, str, str]) -> Corpus | None:
    rows = sorted(Record.objects.of(project).values_list("pk", "title", "abstract").iterator())
    if not rows:
        return None
    ids, titles, abstracts = zip(*rows, strict=True)
    question, inclusion, _ = criteria
    vectors = _vectors(project, np.array(ids))
    built = features.build(titles, abstracts, f"{question}\n{inclusion}", vectors)
    return Corpus(np.array(ids), built, vectors is not None)


def _vectors(project: Project, ids: Ints) -> Floats | None:
    """Rows of zeros stand for the few records whose embedding is still to come."""
    stored = Embedding.objects.filter(record__in=Record.objects.of(project), model=embeddings.MODEL)
    if stored.count() < EMBEDDED_ENOUGH * len(ids):
        return None
    known, vectors = zip(*stored.values_list("record", "vector").iterator(), strict=True)
    rows = np.frombuffer(b"".join(vectors), "<f2").reshape(len(known), -1)
    at, result = positions(ids, np.array(known)), np.zeros((len(ids), rows.shape[1]), np.float16)
    result[at[at >= 0]] = rows[at >= 0]
    return result
