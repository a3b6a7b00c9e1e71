"""Rewrite a reference file in another format, on standard output."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from recallibrate.cli import CommandError
from screening.references.errors import Unreadable
from screening.references.reading import read
from screening.references.reference import Reference
from screening.references.writing import CSV_COLUMNS, Rows, write_csv, write_ris


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="an export from a database or a reference manager")
    parser.add_argument("--to", required=True, type=str.lower, choices=("jsonl", "ris", "csv"), help="what to write")


def run(options: argparse.Namespace) -> None:
    try:
        reading = read(options.file)
    except Unreadable as error:
        raise CommandError(f"{options.file}: {error}") from error
    # As bytes, so that Windows leaves the line endings alone.
    sys.stdout.buffer.writelines(text.encode() for text in _written(reading.references, options.to))
    sys.stdout.buffer.flush()
    for problem in reading.problems:
        print(f"{problem.place} ({'kept' if problem.kept else 'left out'}): {problem.cause}", file=sys.stderr)
    missing = sum(not reference.abstract for reference in reading.references)
    print(f"{reading.format}. Records: {len(reading.references):,}. With no abstract: {missing:,}.", file=sys.stderr)


def _written(references: list[Reference], to: str) -> Iterator[str]:
    rows: Rows = ((reference, {}) for reference in references)
    if to == "ris":
        return write_ris(rows, keep_earlier=True)
    if to == "csv":
        names = dict.fromkeys(name for reference in references for name in reference.fields)
        return write_csv(rows, (), [name for name in names if name not in CSV_COLUMNS])
    keys = (*CSV_COLUMNS, "source", "fields")
    return (json.dumps({key: getattr(reference, key) for key in keys}) + "\n" for reference in references)
