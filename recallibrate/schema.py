"""Bringing the database up to date, once, however many processes start together."""

import logging
import sqlite3
import sys
import time
from collections.abc import Collection
from contextlib import closing

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from recallibrate import data_folder
from recallibrate.cli import CommandError

logger = logging.getLogger(__name__)

Migration = tuple[str, str]

MIGRATING = 0x5245_4341  # Names PostgreSQL's advisory lock.
KEPT_COPIES = 3


def migrate(*, back_up: bool = True) -> None:
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATING])
    try:
        if _behind():
            if back_up and connection.vendor == "sqlite" and applied():
                _copy_database()
            logger.info("Migrating the database")
            call_command("migrate", verbosity=0)
            for old in sorted(settings.DATA.glob("before-upgrade-*.sqlite3"))[:-KEPT_COPIES]:
                old.unlink()
    finally:
        connection.close()  # The lock goes with it.


def wait_until_migrated() -> None:
    if _behind():
        logger.warning("Waiting for `recallibrate web` to migrate the database")
        while _behind():
            time.sleep(1)
    connection.close()


def migrate_to(migrations: Collection[Migration]) -> None:
    """Give an empty database the tables of an earlier release, or of this one."""
    executor = MigrationExecutor(connection)
    graph, done = executor.loader.graph, set(executor.loader.applied_migrations)
    order = list(dict.fromkeys(key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf)))
    executor.migrate([], [(graph.nodes[key], True) for key in reversed(order) if key in done and key not in migrations])
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    executor.migrate([], [(graph.nodes[key], False) for key in order if key in migrations and key not in done])


def applied() -> list[Migration]:
    migrations = sorted(MigrationLoader(connection).applied_migrations)
    if unknown(migrations):
        raise CommandError("a newer release of Recallibrate has upgraded this database, and this one cannot use it")
    return migrations


def unknown(migrations: Collection[Migration]) -> set[Migration]:
    return set(migrations) - set(MigrationLoader(None).graph.nodes)


def models_at(migrations: Collection[Migration]) -> list[type[Model]]:
    models = MigrationLoader(None).project_state(list(migrations)).apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def _behind() -> bool:
    return bool(set(MigrationLoader(None).graph.nodes) - set(applied()))


def _copy_database() -> None:
    """As it is, so that the release that made it can open it again."""
    path = settings.DATA / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    try:
        with data_folder.written_whole(path) as file, closing(sqlite3.connect(file.name)) as copy:
            connection.connection.backup(copy)
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"the database was not upgraded, as it could not be backed up first: {error}") from None
    print(f"Upgrading the database. It is kept as it was in {path}.", file=sys.stderr)
