"""Which models an archive holds. Each app names its own, as TABLES and LEFT_OUT in a module called `archived`.

That module may also have `obstacle(member)`, which says why the archive cannot be made now.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from django.apps import apps
from django.db import models
from django.utils.module_loading import module_has_submodule

from screening.models import Project

Model = type[models.Model]
Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Table:
    """Foreign keys, files and plain columns need no mention here. A UUID is made anew."""

    model: Model
    owner: str = "project"  # The lookup from a row to its project.
    # The types of JSON, binary and big integer columns, with `id_of` wherever they hold an id.
    shapes: Mapping[str, Any] = field(default_factory=dict)
    fits: tuple[str, ...] = ()  # Columns that hold a stored fit.
    anew: Mapping[str, Callable[[], object]] = field(default_factory=dict)  # Left out, and made so on import.
    mend: Callable[[Row], None] | None = None  # Changes an incoming row, or refuses it with a ValueError.

    @property
    def name(self) -> str:
        return self.model._meta.label_lower

    @property
    def entry(self) -> str:
        return f"{self.name}.jsonl"

    @property
    def key(self) -> str:
        return self.model._meta.pk.name

    @property
    def columns(self) -> list["models.Field[Any, Any]"]:
        fields = self.model._meta.concrete_fields
        return [each for each in fields if each.name not in self.anew and not isinstance(each, models.UUIDField)]

    @property
    def files(self) -> list[str]:
        return [each.name for each in self.columns if isinstance(each, models.FileField)]

    def file_entry(self, row: int, column: str) -> str:
        return f"files/{self.name}/{row}.{column}"

    def rows(self, project: Project) -> "models.QuerySet[Any]":
        return self.model._base_manager.filter(**{self.owner: project.pk})


def declarations() -> list[ModuleType]:
    declaring = [app.name for app in apps.get_app_configs() if module_has_submodule(app.module, "archived")]
    # Screening's come first, as every other app's rows point to them.
    return [import_module(f"{name}.archived") for name in sorted(declaring, key=lambda name: name != "screening")]


@cache
def tables() -> list[Table]:
    """The project's own comes first. Only a column that may be null can point to a later table."""
    return [table for module in declarations() for table in module.TABLES]
