"""New ids for an archive's rows, in their old order, as that order is the order of events."""

from django.db import connection, transaction

from screening.archive.format import MAX_SPAN, Damaged
from screening.archive.opening import Archive, blaming
from screening.archive.shapes import Numbers, key_shape
from screening.archive.tables import Model, Table, tables
from screening.models import Project, Record
from screening.validation import Refused


def number(archive: Archive, project: Project) -> tuple[Numbers, int]:
    """Also how far the records' ids move. All move alike, so that one number gives every record its old lot."""
    own, *others = tables()
    keys = {table: _keys(archive, table) for table in tables()}
    if len(keys[own]) != 1:
        raise Damaged(own.entry, "there must be one project")
    numbers: Numbers = {Project: {keys[own][0]: project.pk}}
    shift = 0
    for table in others:
        old, key = keys[table], table.model._meta.pk
        if not old:
            numbers[table.model] = {}
        elif isinstance(key.related_model, type):
            numbers[table.model] = {each: new for each in old if (new := numbers[key.related_model].get(each))}
        elif table.model is Record:
            if old[-1] - old[0] >= MAX_SPAN:
                raise Refused(f"The archive's record ids lie more than the limit of {MAX_SPAN:,} apart.")
            shift = reserve(Record, old[-1] - old[0] + 1) - old[0]
            numbers[Record] = {each: each + shift for each in old}
        else:
            numbers[table.model] = {each: new for new, each in enumerate(old, reserve(table.model, len(old)))}
    return numbers, shift


def _keys(archive: Archive, table: Table) -> list[int]:
    keys: list[int] = []
    shape, name = key_shape(table), table.key
    for place, line in archive.lines(table):
        with blaming(place):
            key = shape.validate_json(line)[name]
            if keys and key <= keys[-1]:
                raise ValueError("the ids must ascend")
        keys.append(key)
    return keys


@transaction.atomic
def reserve(model: Model, count: int) -> int:
    """The first of so many ids that the database will give to no other row."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            unused = "NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = %s)"
            cursor.execute(f"INSERT INTO sqlite_sequence SELECT %s, 0 WHERE {unused}", [table, table])
            cursor.execute("UPDATE sqlite_sequence SET seq = seq + %s WHERE name = %s", [count, table])
            cursor.execute("SELECT seq FROM sqlite_sequence WHERE name = %s", [table])
        else:
            # Or an insert could take an id between the two calls.
            cursor.execute(f"LOCK TABLE {connection.ops.quote_name(table)} IN SHARE ROW EXCLUSIVE MODE")
            sequence = "pg_get_serial_sequence(%s, 'id')"
            cursor.execute(f"SELECT setval({sequence}, nextval({sequence}) + %s - 1)", [table, table, count])
        return int(cursor.fetchone()[0]) - count + 1
