"""A fit as bytes: its arrays in NumPy's own format and the rest as JSON, with no pickles."""

import json
import zlib
from dataclasses import fields, is_dataclass
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from calibration.fit import Draws, Evidence, Fit, Forecast, Places
from calibration.review import Borrowed, Review, Rules

VERSION = 3  # The first also held `raw`, which follows from the rest, and the second had no `stopgap`.
KINDS = {kind.__name__: kind for kind in (Fit, Review, Rules, Borrowed, Evidence, Places, Draws, Forecast)}


def to_bytes(fit: Fit) -> bytes:
    arrays: dict[str, Any] = {}

    def encode(value: Any) -> Any:
        if is_dataclass(value):
            return {"is": type(value).__name__} | {field.name: getattr(value, field.name) for field in fields(value)}
        if isinstance(value, np.generic):
            return value.item()
        name = str(len(arrays))
        arrays[name] = value
        return {"array": name}

    arrays["outline"] = np.frombuffer(json.dumps(fit, default=encode).encode(), np.uint8)
    arrays["version"] = np.array(VERSION)
    with ZipFile(file := BytesIO(), "w") as zipped:
        for name, array in arrays.items():
            np.save(saved := BytesIO(), array, allow_pickle=False)
            # Decisions wait while a fit is written, so it is kept small. Scores would take long and hardly shrink.
            scores = array.dtype.kind == "f" and not np.isnan(array).all()
            zipped.writestr(ZipInfo(f"{name}.npy"), saved.getvalue(), ZIP_STORED if scores else ZIP_DEFLATED, 1)
    return file.getvalue()


def from_bytes(data: bytes) -> Fit:
    """Raises ValueError for anything but a fit in this format or an earlier one."""

    def decode(value: dict[str, Any]) -> Any:
        value.pop("raw", None)
        return stored[value["array"]] if "array" in value else KINDS[value.pop("is")](**value)

    try:
        with np.load(BytesIO(data), allow_pickle=False) as stored:
            if stored["version"] not in range(1, VERSION + 1):
                raise ValueError(f"it has format {stored['version']}, not {VERSION}")
            fit: Fit = json.loads(stored["outline"].tobytes(), object_hook=decode)
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError, zlib.error) as error:
        raise ValueError(f"The stored fit cannot be read: {error}") from error
    return fit
