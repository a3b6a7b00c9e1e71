"""Bringing the database up to date, once, however many processes start together, and keeping it as it was."""

import logging
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from recallibrate import data_folder, schema
from recallibrate.backups import saving
from recallibrate.cli import CommandError

logger = logging.getLogger(__name__)

MIGRATING = 0x5245_4341  # Names PostgreSQL's advisory lock.
KEPT_COPIES = 3


def migrate(*, back_up: bool = True) -> None:
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATING])
    try:
        if schema.behind():
            _upgrade(back_up)
    finally:
        connection.close()  # The lock goes with it.


def wait_until_migrated() -> None:
    if schema.behind():
        logger.warning("Waiting for `recallibrate web` to migrate the database")
        while schema.behind():
            time.sleep(1)
    connection.close()


def _upgrade(back_up: bool) -> None:
    before = schema.applied()
    copy = _keep_copy() if back_up and before else None
    logger.info("Migrating the database")
    try:
        call_command("migrate", verbosity=0)
    except Exception:
        if copy and schema.applied() == before:  # Or a supervisor's restarts would fill the disk with copies.
            copy.unlink()
        raise
    for old in sorted(settings.DATA.glob("before-upgrade-*"))[:-KEPT_COPIES]:
        old.unlink()


def _keep_copy() -> Path:
    """One that the release which made the database can open: SQLite's own file, or else a backup."""
    embedded = connection.vendor == "sqlite"
    path: Path = settings.DATA / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.{'sqlite3' if embedded else 'zip'}"
    try:
        with data_folder.written_whole(path) as file:
            if embedded:
                with closing(sqlite3.connect(file.name)) as copy:
                    connection.connection.backup(copy)
            else:
                saving.save(file)
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"the database was not upgraded, as it could not be backed up first: {error}") from None
    print(f"Upgrading the database. It is kept as it was in {path}.", file=sys.stderr)
    return path
