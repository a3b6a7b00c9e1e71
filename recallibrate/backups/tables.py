"""A table's rows as lines of JSON, the same from either database."""

import base64
import json
from collections.abc import Iterable
from itertools import islice
from typing import IO, Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

from recallibrate.backups.format import Table

Model = type[models.Model]

BATCH = 200  # A row can hold a whole fit.


def dump(model: Model, file: IO[bytes]) -> Table:
    fields, count = model._meta.concrete_fields, 0
    for row in model._base_manager.order_by("pk").values_list(*(each.attname for each in fields)).iterator(BATCH):
        file.write(json.dumps(row, default=_plain).encode() + b"\n")
        count += 1
    return Table(columns=[str(each.column) for each in fields], rows=count, last_id=_last_id(model))


def load(model: Model, table: Table, lines: Iterable[bytes]) -> int:
    """Returns the number of rows."""
    database, by_column = connections[DEFAULT_DB_ALIAS], {each.column: each for each in model._meta.concrete_fields}
    fields, quote = [by_column[column] for column in table.columns], database.ops.quote_name
    names, places = ", ".join(map(quote, table.columns)), ", ".join(["%s"] * len(fields))
    rows = (
        [each.get_db_prep_save(each.to_python(value), database) for each, value in zip(fields, row, strict=True)]
        for row in map(json.loads, lines)
    )
    count = 0
    with database.cursor() as cursor:
        while batch := list(islice(rows, BATCH)):
            cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({places})", batch)
            count += len(batch)
    if table.last_id:
        _set_last_id(model, table.last_id)
    return count


def _plain(value: Any) -> str:
    """In the form that its field's `to_python` reads."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _last_id(model: Model) -> int:
    if not (key := model._meta.auto_field):
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s)::regclass)"
            cursor.execute(sql, [model._meta.db_table, key.column])
        return int(cursor.fetchone()[0] or 0)


def _set_last_id(model: Model, last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, model._meta.pk.column, last])
