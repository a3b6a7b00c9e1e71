"""Restoring a backup where there is no site yet. Its rows come last and all at once, so a failure leaves no site."""

import os
import shutil
import zlib
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, transaction
from pydantic import ValidationError

from recallibrate import data_folder, schema, upgrading
from recallibrate.backups import tables
from recallibrate.backups.format import KEY, MANIFEST, Manifest, file_entry, table_entry
from recallibrate.cli import CommandError
from screening.jobs import workers
from screening.jobs.kinds import KINDS
from screening.jobs.requests import ACTIVE
from screening.models import Job, User, Worker

NOT_A_BACKUP = "that is not a whole backup of a site. A project's archive is imported on the Projects page instead"


def restore(file: IO[bytes]) -> Manifest:
    try:
        with data_folder.exclusive(settings.DATA), ZipFile(file) as backup:
            manifest, key = _manifest(backup), backup.read(KEY).decode()
            _refuse_a_site(key)
            if backup.testzip():
                raise BadZipFile
            schema.migrate_to(manifest.migrations)
            data_folder.replace_secret_key(settings.DATA, key)
            for name in manifest.files:
                _restore_file(backup, name)
            _restore_rows(backup, manifest)
            upgrading.migrate(back_up=False)
    except (BadZipFile, EOFError, zlib.error):
        raise CommandError("that file is no backup, or was damaged or cut short") from None
    workers.living().update(ending=Worker.Ending.STOPPED)
    _hold_llm_jobs()
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")
    return manifest


def _hold_llm_jobs() -> None:
    """The site that was backed up may have gone on with them, and be paying for them still."""
    cause = "The site was restored from a backup, and sends nothing to an LLM until someone asks again."
    sending = Job.objects.filter(ACTIVE, kind__in=[name for name, kind in KINDS.items() if kind.queue == "llm"])
    sending.update(wanted=False, claim=None, sent_at=None, error=cause)


def _manifest(backup: ZipFile) -> Manifest:
    try:
        manifest = Manifest.model_validate_json(backup.read(MANIFEST))
    except (KeyError, ValidationError):
        raise CommandError(NOT_A_BACKUP) from None
    entries = {KEY, *map(table_entry, manifest.tables), *map(file_entry, manifest.files)}
    inside = all(Path(settings.MEDIA_ROOT, name).resolve().is_relative_to(_uploads()) for name in manifest.files)
    if not inside or not entries <= set(backup.namelist()):
        raise CommandError(NOT_A_BACKUP)
    if schema.unknown(manifest.migrations):
        raise CommandError("a newer release of Recallibrate made that backup; upgrade first")
    return manifest


def _uploads() -> Path:
    return Path(settings.MEDIA_ROOT).resolve()


def _refuse_a_site(key: str) -> None:
    present, embedded = connection.introspection.table_names(), connection.vendor == "sqlite"
    if User._meta.db_table in present and User.objects.exists():
        where = settings.DATA if embedded else "the database that DATABASE_URL names"
        raise CommandError(f"{where} already holds a site; restore to an empty one")
    if Worker._meta.db_table in present and not embedded and workers.answering().exists():
        raise CommandError("stop the web server, the workers and the sweep first")
    if key == settings.SECRET_KEY:
        return
    if os.environ.get("RECALLIBRATE_SECRET_KEY"):
        raise CommandError("RECALLIBRATE_SECRET_KEY is not the backup's key, which its LLM keys need; unset it")
    if any(_uploads().glob("*")) or (not embedded and (settings.DATA / data_folder.DATABASE).exists()):
        raise CommandError(f"{settings.DATA} holds another site's files; restore to an empty folder")


def _restore_file(backup: ZipFile, name: str) -> None:
    path = _uploads() / name
    _uploads().mkdir(mode=0o700, exist_ok=True)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with backup.open(file_entry(name)) as source, data_folder.written_whole(path) as target:
        shutil.copyfileobj(source, target)


@transaction.atomic
def _restore_rows(backup: ZipFile, manifest: Manifest) -> None:
    models = {model._meta.db_table: model for model in schema.models_at(manifest.migrations)}
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(models)))  # Of what migrations put in.
    for name, table in manifest.tables.items():
        with backup.open(table_entry(name)) as lines:
            if tables.load(models[name], table, lines) != table.rows:
                raise BadZipFile
