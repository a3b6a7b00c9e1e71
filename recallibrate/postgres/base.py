"""Django's PostgreSQL backend, made to keep whatever SQLite keeps, so that no file imports on one and not the other.

- JSON is text. `jsonb` would sort a record's fields, and refuse some escapes.
- Text has no limit of length and integers have 64 bits. Forms hold the limits.
- A NUL, which no text column takes, becomes the replacement character.
"""

import json
from typing import Any

from django.db.backends.postgresql import base, operations
from django.db.models.fields.json import KeyTextTransform, KeyTransform
from psycopg.adapt import Dumper

# A query that looks inside JSON parses it then.
for lookup, arrow in (KeyTransform, ">"), (KeyTextTransform, ">>"):
    lookup.postgres_operator, lookup.postgres_nested_operator = f"::jsonb -{arrow}", f"::jsonb #{arrow}"


class Text(Dumper):
    def dump(self, text: str) -> bytes:
        return text.encode().replace(b"\0", "\N{REPLACEMENT CHARACTER}".encode())


class Operations(operations.DatabaseOperations):
    def adapt_json_value(self, value: object, encoder: type[json.JSONEncoder] | None) -> str:
        return json.dumps(value, cls=encoder)

    def integer_field_range(self, internal_type: str) -> tuple[int, int]:
        return 0 if internal_type.startswith("Positive") else -(2**63), 2**63 - 1


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = Operations
    data_types = {
        **base.DatabaseWrapper.data_types,
        **dict.fromkeys(["CharField", "FileField"], "varchar"),
        **dict.fromkeys(["IntegerField", "PositiveIntegerField"], "bigint"),
        "JSONField": "text",
    }

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        connection.adapters.register_dumper(str, Text)
        return connection
