"""A fit as bytes: its arrays in NumPy's own format and the rest as JSON, with no pickles."""

import json
from dataclasses import fields, is_dataclass
from io import BytesIO
from typing import Any
from zipfile import BadZipFile

import numpy as np

from calibration.fit import Draws, Evidence, Fit, Forecast, Places
from calibration.review import Borrowed, Review, Rules

VERSION = 1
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

    outline = json.dumps(fit, default=encode).encode()
    file = BytesIO()
    np.savez(file, version=VERSION, outline=np.frombuffer(outline, np.uint8), **arrays)
    return file.getvalue()


def from_bytes(data: bytes) -> Fit:
    """Raises ValueError for anything but a fit in this version's format."""

    def decode(value: dict[str, Any]) -> Any:
        return stored[value["array"]] if "array" in value else KINDS[value.pop("is")](**value)

    try:
        with np.load(BytesIO(data), allow_pickle=False) as stored:
            if stored["version"] != VERSION:
                raise ValueError(f"it has format {stored['version']}, not {VERSION}")
            fit: Fit = json.loads(stored["outline"].tobytes(), object_hook=decode)
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"The stored fit cannot be read: {error}") from error
    return fit
