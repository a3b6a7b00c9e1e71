"""Reading an archive that anyone may have made. No name in it ever becomes a path."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import ValidationError

from screening.archive import format
from screening.archive.format import MANIFEST, MAX_LINE, Damaged, Manifest, Stamp
from screening.archive.tables import Table, tables
from screening.validation import Refused

NOT_ONE = "This is not a project archive. Choose the zip file from a project's Archive page, as it was downloaded."
NEWER = "The archive was made by a newer Recallibrate ({}). Update this site, and import it again."
FAULTS = (BadZipFile, EOFError, NotImplementedError, OverflowError, ValueError, zlib.error)


class _Sips(io.BufferedReader):
    """ZipFile reads the list of entries at once, and makes an object of each."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > MAX_LINE:
            raise Refused("The archive lists too many files.")
        return super().read(size)


class Archive:
    def __init__(self, zipped: ZipFile, size: int) -> None:
        self._zipped, entries = zipped, zipped.infolist()
        self.unpacked = sum(entry.file_size for entry in entries)  # ZipFile gives no more than an entry declares.
        # Some browsers unpack a download, and packing it again puts everything in a folder.
        manifests = [name for name in zipped.namelist() if name.rpartition("/")[2] == MANIFEST]
        if len(manifests) != 1:
            raise Refused(NOT_ONE)
        self._folder = manifests[0].removesuffix(MANIFEST)
        if self.unpacked > format.MAX_UNPACKED:
            raise Refused(f"The archive unpacks to more than the limit of {format.MAX_UNPACKED // 2**30} GB.")
        if self.unpacked > format.MAX_RATIO * max(size, 2**20):
            raise Refused(f"The archive unpacks to over {format.MAX_RATIO} times its size, which no real one does.")
        if any(entry.flag_bits & 1 or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
            raise Refused("The archive has been packed again, with a password or another method. Use the original.")
        self.manifest = self._manifest()

    def _manifest(self) -> Manifest:
        text = self.read(MANIFEST, 2**20)
        try:
            stamp = Stamp.model_validate_json(text)
        except ValidationError:
            raise Refused(NOT_ONE) from None
        if stamp.format != format.NAME:
            raise Refused(NOT_ONE)
        if stamp.version > format.VERSION:
            raise Refused(
                NEWER.format(f"its format is {str(stamp.version)[:10]}, and this site reads {format.VERSION}")
            )
        with blaming(MANIFEST):
            manifest = Manifest.model_validate_json(text)
        known = {table.name for table in tables()}
        if unknown := [name for name, count in manifest.rows.items() if count and name not in known]:
            raise Refused(NEWER.format(f"this site has no table {unknown[0][:100]}"))
        if sum(manifest.rows.values()) > format.MAX_ROWS:
            raise Refused(f"The archive holds more than the limit of {format.MAX_ROWS:,} rows.")
        return manifest

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        try:
            entry = self._zipped.getinfo(self._folder + name)
        except KeyError:
            raise Damaged(name, "it is missing") from None
        if entry.header_offset < 0:
            raise Damaged(name, "its start is missing")
        with blaming(name), self._zipped.open(entry) as file:
            yield file

    def read(self, name: str, most: int) -> bytes:
        data = bytearray()
        with self.open(name) as file:
            while piece := file.read(2**20):
                data += piece
                if len(data) > most:
                    raise ValueError("it is too large")
        return bytes(data)

    def lines(self, table: Table) -> Iterator[tuple[str, bytes]]:
        """Each with its place. A table that the manifest does not name is younger than the archive, and empty."""
        if table.name not in self.manifest.rows:
            return
        expected, count, name = self.manifest.rows[table.name], 0, table.entry
        with self.open(name) as file:
            buffered = io.BufferedReader(file, 2**20)  # type: ignore[type-var]
            while count <= expected and (line := buffered.readline(MAX_LINE + 1)):
                count += 1
                if len(line) > MAX_LINE:
                    raise ValueError(f"line {count:,} is too long")
                yield f"{name}, line {count:,}", line
            if count != expected:
                raise ValueError(f"it does not have the {expected:,} rows that the manifest names")


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    """Raises Refused for all that the list of entries and the manifest give away."""
    with _Sips(io.FileIO(path)) as file:
        try:
            zipped = ZipFile(file)
        except (*FAULTS, OSError):
            file.seek(0)
            cut_short = file.read(2) == b"PK"
            raise (Damaged("the zip file", "it is cut short") if cut_short else Refused(NOT_ONE)) from None
        yield Archive(zipped, path.stat().st_size)


@contextmanager
def blaming(place: str) -> Iterator[None]:
    try:
        yield
    except FAULTS as error:
        if isinstance(error, ValidationError) and (first := error.errors()[0])["type"] == "extra_forbidden":
            raise Refused(NEWER.format(f"{place} has the unknown column {str(first['loc'][-1])[:100]}")) from None
        raise Damaged(place, error) from None
