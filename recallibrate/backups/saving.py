"""Backing up a site while it runs."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db.models import FileField, QuerySet
from django.utils import timezone
from filelock import FileLock

from recallibrate import schema
from recallibrate.backups import tables
from recallibrate.backups.format import KEY, MANIFEST, Manifest, Table, file_entry, table_entry
from recallibrate.cli import CommandError
from screening.snapshot import snapshot

logger = logging.getLogger(__name__)

# By table, the states in which a row still names a file that was removed on purpose.
SPENT = {
    "screening_upload": ["refused"],
    "screening_fulltext": ["refused"],
    "screening_arrival": ["refused", "imported"],
}


def save(file: IO[bytes]) -> Manifest:
    """The database at one moment, with the files that it named then."""
    migrations = schema.applied()
    models = schema.models_at(migrations)
    absent: set[str] = set()
    with _scratch() as pinned:
        while True:
            with snapshot():
                names = _file_names(models)
                if names and not Path(settings.MEDIA_ROOT).is_dir():  # Nor would its secret key be the site's.
                    raise CommandError(f"the site's uploads are not in {settings.DATA}; name its folder with --data")
                gone = {name for name in names if not _pin(name, pinned)}
                # A file that has only just been removed is not in the next snapshot either.
                if gone <= absent:
                    if gone:
                        logger.warning("%d files that the database names are not in %s", len(gone), settings.MEDIA_ROOT)
                    return _write(file, migrations, models, sorted(names - gone), pinned)
            absent |= gone


def _write(
    file: IO[bytes], migrations: list[schema.Migration], models: list[tables.Model], names: list[str], pinned: Path
) -> Manifest:
    made_at, written = timezone.now(), dict[str, Table]()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as backup:
        for model in models:
            with backup.open(table_entry(model._meta.db_table), "w", force_zip64=True) as entry:
                written[model._meta.db_table] = tables.dump(model, entry)
        for name in names:
            backup.write(pinned / name, file_entry(name))
        manifest = Manifest(
            format="recallibrate-backup", version=1, made_at=made_at, migrations=migrations, tables=written, files=names
        )
        backup.writestr(KEY, settings.SECRET_KEY)
        backup.writestr(MANIFEST, manifest.model_dump_json())  # Last, so that a backup that broke off has none.
    return manifest


def _file_names(models: list[tables.Model]) -> set[str]:
    fields = [(model, each.name) for model in models for each in model._meta.fields if isinstance(each, FileField)]
    return {name for model, field in fields for name in _with_files(model).values_list(field, flat=True) if name}


def _with_files(model: tables.Model) -> QuerySet[Any]:
    rows, spent = model._base_manager.all(), SPENT.get(model._meta.db_table)
    return rows.exclude(state__in=spent) if spent else rows


def _pin(name: str, pinned: Path) -> bool:
    """A hard link keeps the file at no cost, should someone remove it before its turn. False if it is gone."""
    source, link = Path(settings.MEDIA_ROOT, name), pinned / name
    link.parent.mkdir(parents=True, exist_ok=True)
    try:
        try:
            os.link(source, link)
        except FileExistsError:
            pass
        except OSError:
            shutil.copyfile(source, link)
    except FileNotFoundError:
        return False
    return True


@contextmanager
def _scratch() -> Iterator[Path]:
    folder = settings.DATA / "backup-in-progress"
    with FileLock(settings.DATA / "backup.lock"):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder)
