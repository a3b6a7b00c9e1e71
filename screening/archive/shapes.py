"""What an archive's rows must look like. Checking a row also turns its ids into this site's."""

from datetime import date
from decimal import Decimal
from functools import cache
from typing import Annotated, Any, Literal, NotRequired

from django.db import models
from pydantic import AfterValidator, AwareDatetime, ConfigDict, Field, TypeAdapter, ValidationInfo, with_config
from typing_extensions import TypedDict

from screening.archive.format import Id
from screening.archive.tables import Model, Row, Table

Numbers = dict[Model, dict[int, int]]  # By model: from each id in the archive to its id here.

TYPES: list[tuple[type, Any]] = [
    (models.FileField, str | None),
    (models.BooleanField, bool),
    (models.BigIntegerField, Annotated[int, Field(ge=-(2**62), le=2**62)]),
    (models.IntegerField, Annotated[int, Field(ge=-(2**31), lt=2**31)]),
    (models.FloatField, float),
    (models.DecimalField, Decimal),
    (models.DateTimeField, AwareDatetime),
    (models.DateField, date),
    (models.TextField, str),
    (models.BinaryField, bytes),
    (models.JSONField, Any),
]
STRICT = ConfigDict(extra="forbid", allow_inf_nan=False, val_json_bytes="base64")


def renumbered(numbers: Numbers, model: Model, old: int) -> int:
    try:
        return numbers[model][old]
    except KeyError:
        raise ValueError(f"there is no {model._meta.model_name} {old} in the archive") from None


def id_of(model: Model) -> Any:
    """The type of a number that names one of this model's rows."""

    def renumber(old: int, info: ValidationInfo) -> int:
        return renumbered(info.context or {}, model, old)

    return Annotated[int, AfterValidator(renumber)]


@cache
def row_shape(table: Table) -> TypeAdapter[Row]:
    """Validate with the Numbers as context. A column with a default may be absent, as in an older archive."""
    optional: Any = NotRequired
    shapes = {each.name: _shape(table, each) for each in table.columns}
    shapes |= {each.name: optional[shapes[each.name]] for each in table.columns if each.has_default() or each.blank}
    shapes[table.key] = _shape(table, table.model._meta.pk)
    return TypeAdapter(with_config(STRICT)(TypedDict("Row", shapes)))  # type: ignore[operator]


@cache
def key_shape(table: Table) -> TypeAdapter[Row]:
    return TypeAdapter(TypedDict("Key", {table.key: Id}))  # type: ignore[operator]


def _shape(table: Table, column: "models.Field[Any, Any]") -> Any:
    shape: Any
    if isinstance(column.related_model, type):
        shape = id_of(column.related_model)
    elif column.primary_key:
        shape = id_of(table.model)
    elif column.name in table.fits:
        shape = str
    elif column.name in table.shapes:
        shape = table.shapes[column.name]
    elif column.choices:
        shape = Literal[(*(value for value, _ in column.flatchoices), *[""] * column.blank)]
    elif isinstance(column, models.CharField):
        shape = Annotated[str, Field(max_length=column.max_length)]
    else:
        shape = next(shape for kind, shape in TYPES if isinstance(column, kind))
    return shape | None if column.null else shape
