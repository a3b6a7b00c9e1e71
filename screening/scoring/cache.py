"""What is slow to load about a project, kept in this process's memory."""

from collections.abc import Callable
from threading import Lock
from typing import Generic, NamedTuple, TypeVar

from screening.models import Project

T = TypeVar("T")


class _Entry(NamedTuple, Generic[T]):
    version: object
    value: T
    size: int


class Cache(Generic[T]):
    """One version for each project. Past `room`, the projects used longest ago make way.

    The largest takes up no room, or a very large project would be loaded again after each visit to another.
    """

    def __init__(self, room: int, size: Callable[[T], int]) -> None:
        self._room, self._size, self._lock = room, size, Lock()
        self._entries: dict[int, _Entry[T]] = {}

    def get(self, project: Project, version: object, load: Callable[[], T]) -> T:
        version = project.created_at, version  # A database that was restored gives out the same ids again.
        with self._lock:
            entry = self._entries.pop(project.pk, None)
            if entry and entry.version == version:
                self._entries[project.pk] = entry
                return entry.value
        del entry  # Before its successor takes as much memory again.
        value = load()
        with self._lock:
            self._entries[project.pk] = _Entry(version, value, self._size(value))
            while sum(sorted(each.size for each in self._entries.values())[:-1]) > self._room:
                del self._entries[next(iter(self._entries))]
        return value
