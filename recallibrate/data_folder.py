"""The one folder that holds a site's database, uploads and secret key."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from recallibrate.cli import CommandError

DATABASE, KEY = "recallibrate.sqlite3", "secret-key"
ADDRESS = "address"  # Where the site was last started.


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
        path = private_file(folder / KEY)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def replace_secret_key(folder: Path, key: str) -> None:
    with written_whole(folder / KEY) as file:
        file.write(key.encode())


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """A private file that takes its name only once all of it is on the disk."""
    partial = private_file(path.with_name(f"{path.name}.partial"))
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    try:
        lock = FileLock(folder / "serve.lock").acquire(timeout=0)
    except Timeout:
        raise CommandError(f"a site is already running on the data in {folder}") from None
    with lock:
        yield
