"""Bringing the database up to date, once, however many processes start together."""

import logging
import time

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

logger = logging.getLogger(__name__)

MIGRATING = 0x5245_4341  # Names PostgreSQL's advisory lock.


def migrate() -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATING])
    try:
        if _behind():
            logger.info("Migrating the database")
            call_command("migrate", verbosity=0)
    finally:
        connection.close()  # The lock goes with it.


def wait_until_migrated() -> None:
    if _behind():
        logger.warning("Waiting for `recallibrate web` to migrate the database")
        while _behind():
            time.sleep(1)
    connection.close()


def _behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
