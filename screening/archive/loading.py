"""Writing an archive's rows, in transactions so short that other projects' decisions hardly wait."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, connection, models, transaction
from pydantic_core import to_json

from screening.archive import fits
from screening.archive.format import MAX_FIT, Damaged
from screening.archive.opening import Archive, blaming
from screening.archive.shapes import Numbers, key_shape, row_shape
from screening.archive.tables import Row, Table, tables
from screening.models import Project

BATCH, BATCH_BYTES = 1000, 2**22


class Loader:
    def __init__(self, archive: Archive, project: Project, numbers: Numbers, shift: int) -> None:
        self.archive, self.project, self.numbers, self.shift = archive, project, numbers, shift
        # By table and column: links to rows that were not written yet, each with the row that it belongs to.
        self.links: defaultdict[tuple[Table, str], list[tuple[int, int]]] = defaultdict(list)

    def load(self) -> Iterator[int]:
        """Yields the number of rows in each batch that it has written."""
        own, *others = tables()
        [[settings]] = self._batches(own)
        del settings[own.key]
        with _storing(own):
            Project.objects.filter(pk=self.project.pk).update(**settings | {"shift": settings["shift"] + self.shift})
        for table in others:
            fields = table.model._meta.concrete_fields
            columns = ", ".join(_quoted(each.column) for each in fields)
            values = ", ".join(["%s"] * len(fields))
            sql = f"INSERT INTO {_quoted(table.model._meta.db_table)} ({columns}) VALUES ({values})"
            encoders = [(each.name, _encoder(table, each)) for each in fields]
            for batch in self._batches(table):
                with blaming(table.entry):
                    rows = [[encode(row.get(name)) for name, encode in encoders] for row in batch]
                _execute(table, sql, rows)
                yield len(batch)
        for (table, column), links in self.links.items():
            meta = table.model._meta
            sql = f"UPDATE {_quoted(meta.db_table)} SET {_quoted(column)} = %s WHERE {_quoted(meta.pk.column)} = %s"
            for start in range(0, len(links), BATCH):
                _execute(table, sql, links[start : start + BATCH])
                yield 0

    def _batches(self, table: Table) -> Iterator[list[Row]]:
        shape, columns, key, files = row_shape(table), table.columns, table.key, table.files
        unwritten = [each.model for each in tables()[tables().index(table) :]]
        ahead = [each for each in columns if each.related_model in unwritten]
        batch: list[Row] = []
        size = 0
        for place, line in self.archive.lines(table):
            with blaming(place):
                row = shape.validate_json(line, context=self.numbers)
                if len(row) < len(columns):
                    row = {each.name: each.get_default() for each in columns} | row
                if table.mend:
                    table.mend(row)
                for column in (*files, *table.fits):
                    row[column] = self._attached(table, line, column, row[column])
            for each in ahead:
                if (target := row[each.name]) and (each.related_model is not table.model or target > row[key]):
                    self.links[table, str(each.column)].append((target, row[key]))
                    row[each.name] = None
            batch.append(row)
            size += len(line) + BATCH_BYTES * bool(table.fits)
            if len(batch) >= BATCH or size >= BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _attached(self, table: Table, line: bytes, column: str, name: str | None) -> str | bytes:
        if name is None:
            return ""
        # Rows that shared a file would fill the disk with copies of it.
        if name != table.file_entry(key_shape(table).validate_json(line)[table.key], column):
            raise ValueError(f"{column}: it names a file that is not the row's own")
        if column in table.fits:
            return fits.moved(self.archive.read(name, MAX_FIT), self.numbers, self.shift)
        with self.archive.open(name) as file:
            return default_storage.save(f"{self.project.pk}/{uuid.uuid4().hex}", File(file))


def _encoder(table: Table, field: "models.Field[Any, Any]") -> Callable[[Any], Any]:
    """Most values can go to the database as they are, which is many times faster than through Django."""
    if make := table.anew.get(field.name, uuid.uuid4 if isinstance(field, models.UUIDField) else None):
        return lambda _: field.get_db_prep_save(make(), connection)
    if isinstance(field, models.JSONField):
        return lambda value: None if value is None and field.null else to_json(value).decode()
    if isinstance(field, models.DateField | models.DecimalField):
        return lambda value: field.get_db_prep_save(value, connection)
    return lambda value: value


def _execute(table: Table, sql: str, rows: list[Any]) -> None:
    with _storing(table), connection.cursor() as cursor:
        cursor.executemany(sql, rows)


@contextmanager
def _storing(table: Table) -> Iterator[None]:
    try:
        with blaming(table.entry), transaction.atomic():
            yield
    except (DataError, IntegrityError):
        raise Damaged(table.entry, "its rows contradict each other, or hold a value that cannot be stored") from None


def _quoted(name: str | None) -> str:
    return connection.ops.quote_name(str(name))
