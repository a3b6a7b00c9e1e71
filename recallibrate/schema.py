"""Which release's tables a database has."""

from collections.abc import Collection

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from recallibrate.cli import CommandError

Migration = tuple[str, str]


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


def behind() -> bool:
    return bool(set(MigrationLoader(None).graph.nodes) - set(applied()))
