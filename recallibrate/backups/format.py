"""A backup is a zip file: this manifest, the secret key, each table as JSON Lines, and the uploaded files."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

MANIFEST, KEY = "manifest.json", "secret-key"


class Table(BaseModel):
    columns: list[str]
    rows: int
    last_id: int  # That was given out. Stored fits and files' paths hold ids, so none may be given twice.


class Manifest(BaseModel):
    format: Literal["recallibrate-backup"]
    version: Literal[1]
    made_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    files: list[str]

    @property
    def summary(self) -> str:
        counts = {f"{name}s": self.tables[f"screening_{name}"].rows for name in ("project", "record", "decision")}
        held = ", ".join(f"{name}: {count:,}" for name, count in (counts | {"files": len(self.files)}).items())
        return f"the site as of {self.made_at:%Y-%m-%d %H:%M} UTC ({held})"


def table_entry(name: str) -> str:
    return f"tables/{name}.jsonl"


def file_entry(name: str) -> str:
    return f"uploads/{name}"
