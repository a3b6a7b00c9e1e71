"""Queries whose SQL is made once.

Django takes ten times longer to build a small query than the database to answer it, and a vote needs twenty.
"""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from functools import lru_cache, wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Model, QuerySet, Value

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")
Values = Sequence[Sequence[Any]]  # Those of each argument.


class Place(NamedTuple):
    argument: int
    item: int


class StandIn(Expression):
    """For an argument of so many values. Its SQL parameters say where each value is to be found."""

    def __init__(self, argument: int, size: int) -> None:
        super().__init__()
        self.places = [Place(argument, item) for item in range(size)]

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        if not self.places:
            raise EmptyResultSet
        return f"({', '.join(['%s'] * len(self.places))})", list(self.places)


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Makes a function that builds a query return its rows.

    It takes values (not None), model instances and collections of values, by position. It is run only on stand-ins for
    them, so it may hand them to filters, but not look at them or at anything else that changes, such as the time.
    """

    @lru_cache(maxsize=64)
    def compiled(*sizes: int) -> Callable[[Values], list[Row]]:
        return _compile(cast(Any, build)(*map(StandIn, range(len(sizes)), sizes)))

    @wraps(build)
    def rows(*arguments: Any) -> list[Row]:
        values = [_values(argument) for argument in arguments]
        return compiled(*map(len, values))(values)

    return cast(Callable[Arguments, list[Row]], rows)


def first(rows: list[Row]) -> Row | None:
    return rows[0] if rows else None


def _values(argument: Any) -> list[Any]:
    """A collection grows to a power of two by repeating a value, so that few lengths need SQL of their own."""
    values = [argument] if isinstance(argument, str) or not isinstance(argument, Collection) else list(argument)
    return values + values[:1] * ((1 << (len(values) - 1).bit_length()) - len(values))


def _compile(queryset: QuerySet[Any, Row]) -> Callable[[Values], list[Row]]:
    compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
    try:
        sql, parameters = compiler.as_sql()
    except EmptyResultSet:
        return lambda values: []

    def run(values: Values) -> list[Row]:
        ready, fresh = copy(compiler), queryset.all()
        ready.connection = connections[DEFAULT_DB_ALIAS]  # Each thread has its own.
        bound = [
            _stored(values[each.argument][each.item], ready) if isinstance(each, Place) else each for each in parameters
        ]
        ready.as_sql = lambda: (sql, bound)
        fresh.query.get_compiler = lambda *_, **__: ready  # type: ignore[method-assign]
        return list(fresh)

    return run


def _stored(value: Any, compiler: Any) -> Any:
    if isinstance(value, Model):
        return value.pk
    return value if type(value) is int else Value(value).as_sql(compiler, compiler.connection)[1][0]
