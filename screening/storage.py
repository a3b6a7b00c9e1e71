"""Where uploaded files are kept."""

import hashlib
from contextlib import suppress
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class WholeFiles(FileSystemStorage):
    """The part of a file that filled the disk would otherwise stay on it for good, with no row to name it."""

    def save(self, name: str | None, content: Any, max_length: int | None = None) -> str:
        free = self.get_available_name(name or content.name, max_length)
        try:
            return super().save(free, content, max_length)
        except OSError:
            with suppress(OSError):
                self.delete(free)
            raise


def digest_of(file: "File[bytes]") -> str:
    """By which a file that was sent before is known."""
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.hexdigest()
