"""A project's records as the model sees them. Kept between refits, as a decision does not change them."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

import numpy as np

from calibration import embeddings, features
from calibration.review import Floats, Ints
from screening.models import Embedding, Project, Record
from screening.scoring.fits import positions

EMBEDDED_ENOUGH = 0.95


@dataclass(frozen=True)
class Corpus:
    ids: Ints
    features: features.Features
    embedded: bool


def corpus(project: Project) -> Corpus | None:
    return _build(project, project.created_at, project.edition, project.criteria.texts)


@lru_cache(maxsize=3)
def _build(project: Project, created_at: datetime, edition: int, criteria: tuple[str, str, str]) -> Corpus | None:
    """`created_at` and `edition` are only there to tell the cache when to let go."""
    rows = sorted(Record.objects.of(project).values_list("pk", "title", "abstract").iterator())
    if not rows:
        return None
    ids, titles, abstracts = zip(*rows, strict=True)
    question, inclusion, exclusion = criteria
    vectors = _vectors(project, np.array(ids))
    built = features.build(titles, abstracts, f"{question}\n{inclusion}", vectors, exclusion=exclusion)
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
