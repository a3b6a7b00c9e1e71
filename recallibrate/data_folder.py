"""The one folder that holds a site's database, uploads and secret key."""

import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def locate(chosen: str) -> Path:
    folder = Path(chosen or user_data_path("recallibrate")).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def private_file(path: Path) -> Path:
    """Create the file for its owner's eyes only, as a folder that the user chose may be open to others."""
    if not path.exists():
        path.touch(mode=0o600)
    return path


def secret_key(folder: Path) -> str:
    with FileLock(folder / "secret-key.lock"):
        path = private_file(folder / "secret-key")
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
