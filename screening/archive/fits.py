"""A stored fit from an archive, checked and with this site's ids."""

from dataclasses import asdict, fields, replace
from io import BytesIO
from zipfile import BadZipFile, ZipFile

import numpy as np
from pydantic import TypeAdapter

from calibration import storage
from calibration.fit import Evidence, Fit, Lane, Rating
from calibration.review import Ints, Label, Rules
from screening.archive.format import MAX_FIT
from screening.archive.shapes import Numbers, renumbered
from screening.models import Record


def moved(data: bytes, numbers: Numbers, shift: int) -> bytes:
    """Raises ValueError for anything but a fit of the archive's own records."""

    def here(ids: Ints) -> Ints:
        return np.array([renumbered(numbers, Record, each) for each in ids.tolist()], np.int64)

    try:
        if sum(entry.file_size for entry in ZipFile(BytesIO(data)).infolist()) > MAX_FIT:
            raise ValueError("the fit is too large")
        fit = storage.from_bytes(data)
        _check(fit)
        review = replace(fit.review, ids=here(fit.review.ids), shift=fit.review.shift + shift)
        return storage.to_bytes(replace(fit, review=review, draws=replace(fit.draws, ids=here(fit.draws.ids))))
    except (AttributeError, BadZipFile, MemoryError, TypeError) as error:
        raise ValueError("the fit cannot be read") from error


def _check(fit: Fit) -> None:
    review, draws, count = fit.review, fit.draws, len(fit.review.ids)
    TypeAdapter(Rules).validate_python(asdict(fit.rules))
    TypeAdapter(Evidence).validate_python(asdict(fit.evidence))
    per_record = [getattr(review, each.name) for each in fields(review) if each.name != "shift"]
    per_record += [fit.places.text, fit.places.depth, fit.places.counts]
    per_record += [fit.probability, fit.ai_includes, fit.rating, fit.lane, draws.stayed]
    sound = (
        count > 0
        and all(each.shape == (count,) and each.dtype.kind in "bif" for each in per_record)
        and draws.ids.shape == draws.label.shape == draws.pool_size.shape
        and (np.diff(review.ids) > 0).all()
        and np.isin(np.r_[fit.queue, fit.second_look], np.arange(count)).all()
        and np.isin(review.label, list(Label)).all()
        and np.isin(fit.lane, list(Lane)).all()
        and np.isin(fit.rating, list(Rating)).all()
    )
    if not sound:
        raise ValueError("the fit's parts do not agree")
