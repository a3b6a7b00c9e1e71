"""Rewrite a reference file in another format, on standard output."""

import argparse
import json
import shlex
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from recallibrate.cli import CommandError
from screening.references.errors import Ambiguous, Unreadable
from screening.references.reading import Stream, stream
from screening.references.reference import Reference
from screening.references.writing import CSV_COLUMNS, Rows, write_csv, write_ris, write_xlsx

FORMATS = ("jsonl", "ris", "csv", "xlsx")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="an export from a database or a reference manager")
    parser.add_argument("--to", required=True, type=str.lower, choices=FORMATS, help="what to write")
    add_column_arguments(parser)


def add_column_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--title", metavar="COL", help="a table's column of titles, if its name does not say so")
    parser.add_argument("--abstract", metavar="COL", help='its column of abstracts, or "" if it has none')


def run(options: argparse.Namespace) -> None:
    if options.to == "xlsx" and sys.stdout.isatty():
        raise CommandError("A workbook cannot be shown in a terminal. Add: > records.xlsx")

    def references() -> Iterator[Reference]:
        with opened(options.file, options) as file:
            counts = Counter[bool]()
            for reference in file:
                counts[bool(reference.abstract)] += 1
                yield reference
        summary[:] = [
            *file.problems,
            f"{file.format}. Records: {counts.total():,}. With no abstract: {counts[False]:,}.",
        ]

    summary: list[object] = []
    # As bytes, so that Windows leaves the line endings alone.
    sys.stdout.buffer.writelines(written(references, options.to))
    sys.stdout.buffer.flush()
    print(*summary, sep="\n", file=sys.stderr)


@contextmanager
def opened(path: Path, options: argparse.Namespace) -> Iterator[Stream]:
    """The file, with whatever goes wrong in reading it told in the command line's terms."""
    columns = {part: name for part in ("title", "abstract") if (name := getattr(options, part)) is not None}
    try:
        yield stream(path, columns)
    except Ambiguous as error:
        guess = " ".join(f"--{part} {shlex.quote(name)}" for part, name in error.guess.items())
        raise CommandError(f"{path}: {error} Name the columns with --title and --abstract, such as: {guess}") from error
    except Unreadable as error:
        raise CommandError(f"{path}: {error}") from error


def written(references: Callable[[], Iterable[Reference]], to: str) -> Iterable[bytes]:
    """A table goes through the references twice, first for its columns, so that they need not be held."""
    rows: Rows = ((reference, {}) for reference in references())
    if to == "ris":
        return map(str.encode, write_ris(rows, keep_earlier=True))
    if to == "jsonl":
        keys = (*CSV_COLUMNS, "source", "fields")
        return (json.dumps({key: getattr(one, key) for key in keys}).encode() + b"\n" for one in references())
    names = dict.fromkeys(name for reference in references() for name in reference.fields)
    original = [name for name in names if name not in CSV_COLUMNS]
    return write_xlsx(rows, (), original) if to == "xlsx" else map(str.encode, write_csv(rows, (), original))
