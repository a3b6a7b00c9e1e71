"""Writing many rows. Django spends ten times as long on preparing each value as the database does on storing it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import connection, models

Rows = Iterable[Sequence[object]]


def insert(model: type[models.Model], names: Sequence[str], rows: Rows) -> None:
    """Other fields get their defaults, and a row that is there already stays. Call in a transaction."""
    given, blank = _fields(model, names), model()
    others = [field for field in model._meta.concrete_fields if field not in given and not field.primary_key]
    defaults = [field.get_db_prep_save(field.pre_save(blank, add=True), connection) for field in others]
    columns = [_quoted(field.column) for field in given + others]
    values = ", ".join(["%s"] * len(columns))
    sql = f"INSERT INTO {_quoted(model._meta.db_table)} ({', '.join(columns)}) VALUES ({values}) ON CONFLICT DO NOTHING"
    with connection.cursor() as cursor:
        cursor.executemany(sql, [row + defaults for row in _encoded(given, rows)])


def update(model: type[models.Model], names: Sequence[str], rows: Rows) -> None:
    """Each row ends in its id. Call in a transaction."""
    given = _fields(model, names)
    settings = ", ".join(f"{_quoted(field.column)} = %s" for field in given)
    sql = f"UPDATE {_quoted(model._meta.db_table)} SET {settings} WHERE id = %s"
    with connection.cursor() as cursor:
        cursor.executemany(sql, list(_encoded(given, rows)))


def _fields(model: type[models.Model], names: Sequence[str]) -> list["models.Field[Any, Any]"]:
    fields = {field.name: field for field in model._meta.concrete_fields}
    return [fields[name] for name in names]


def _quoted(name: str | None) -> str:
    return connection.ops.quote_name(str(name))


def _encoded(fields: Sequence[object], rows: Rows) -> Iterator[list[Any]]:
    in_json = [at for at, field in enumerate(fields) if isinstance(field, models.JSONField)]
    for row in map(list, rows):
        for at in in_json:
            row[at] = json.dumps(row[at])
        yield row
