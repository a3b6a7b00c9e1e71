"""Errors in full. Their messages may quote a record, so they stay in the data folder, and the log names the file."""

import hashlib
import os
import re
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from recallibrate.data_folder import private_file

KEPT_SECONDS = 7 * 24 * 60 * 60
LONGEST = 100_000
SECRET_NAMES = re.compile(r"KEY|SECRET|PASSWORD|TOKEN|^(DATABASE|REDIS)_URL")


def keep(text: str, *, place: str) -> Path | None:
    """A place in the code has one file, for its latest error, so that no run of them can fill the disk."""
    for name, value in os.environ.items():
        if SECRET_NAMES.search(name) and len(value) >= 8:
            text = text.replace(value, f"<{name}>")
    path = _folder() / f"{hashlib.sha256(place.encode()).hexdigest()[:12]}.txt"
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        private_file(path).write_text(text[-LONGEST:], encoding="utf-8", errors="replace")
    except OSError:
        return None
    return path


def forget_old() -> None:
    for path in _folder().glob("*.txt"):
        with suppress(FileNotFoundError):  # Another process does this too.
            if time.time() - path.stat().st_mtime > KEPT_SECONDS:
                path.unlink()


def _folder() -> Path:
    return Path(settings.DATA, "errors")
