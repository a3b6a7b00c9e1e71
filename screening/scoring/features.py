"""A project's records as the model sees them. Kept between refits, as only an import or new criteria change them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from calibration import embeddings, features
from calibration.review import Floats, Ints
from screening.models import Embedding, Project, Record, Upload


@dataclass(frozen=True)
class Corpus:
    ids: Ints
    features: features.Features
    embedded: bool


def corpus(project: Project) -> Corpus | None:
    uploads = tuple(project.uploads.filter(state=Upload.State.IMPORTED).order_by("pk"))
    if not uploads:
        return None
    return _build(project.created_at.isoformat(), uploads, project.criteria.texts, _all_embedded(uploads))


def _all_embedded(uploads: tuple[Upload, ...]) -> bool:
    """Each upload is embedded in order, so its last record tells."""
    embedded = Embedding.objects.filter(model=embeddings.MODEL)
    return all(
        embedded.filter(record__upload=upload, record__position=upload.record_count - 1).exists() for upload in uploads
    )


@lru_cache(maxsize=4)
def _build(created: str, uploads: tuple[Upload, ...], criteria: tuple[str, str, str], embedded: bool) -> Corpus:
    """`created` only tells apart projects whose uploads had the same ids, as after a restore."""
    records = Record.objects.filter(upload__in=uploads).order_by("pk")
    ids, titles, abstracts = zip(*records.values_list("pk", "title", "abstract").iterator(), strict=True)
    question, inclusion, exclusion = criteria

    def build(vectors: Floats | None) -> Corpus:
        built = features.build(titles, abstracts, f"{question}\n{inclusion}", vectors, exclusion=exclusion)
        return Corpus(np.array(ids), built, vectors is not None)

    if not embedded:
        return build(None)
    stored = b"".join(records.values_list("embedding__vector", flat=True).iterator())
    try:
        return build(np.frombuffer(stored, "<f2").reshape(len(ids), -1).astype(np.float32))
    except embeddings.Unavailable:  # The criteria need the model too, and this machine may have lost it.
        return build(None)
