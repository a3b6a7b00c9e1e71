"""List which records of one or more files are the same paper."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from recallibrate.cli import CommandError
from recallibrate.commands.checks import check_outputs
from recallibrate.commands.convert import FORMATS, add_column_arguments, opened, written
from screening.references.duplicates.matching import Matches, details, find, fullest
from screening.references.names import simplified
from screening.references.reference import Reference
from screening.references.writing import csv_line

# Where files keep their own name for a record, the best first.
_IDS = ("id", "recordid", "key", "entrykey", "recnumber", "referenceid", "covidence")
_SHOWN = ("title", "authors", "year", "journal", "volume", "issue", "pages", "type", "doi", "pmid")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="exports, in any mix of formats")
    parser.add_argument("--json", action="store_true", help="print the clusters and the unsure pairs as JSON")
    parser.add_argument("--output", type=Path, metavar="FILE", help="write one record of each paper, as its name says")
    parser.add_argument("--unsure", type=Path, metavar="FILE", help="write the pairs that were not merged, as CSV")
    add_column_arguments(parser)


def run(options: argparse.Namespace) -> None:
    if options.output and options.output.suffix[1:].lower() not in FORMATS:
        raise CommandError(f"The name after --output must end in one of: .{', .'.join(FORMATS)}.")
    check_outputs(options.files, options.output, options.unsure)
    ids: list[str] = []
    references: list[Reference] = []
    blank: set[int] = set()

    def reading() -> Iterator[Reference]:
        for at, (reference, kept) in enumerate(_entries(options, ids)):
            # Held only when they are to be written.
            if options.output or options.unsure:
                references.append(reference)
            if not kept:
                blank.add(at)
            yield reference

    matches = find(reading())
    firsts = {at: cluster[0] for cluster in matches.clusters for at in cluster}
    if options.output:
        merged = {cluster[0]: fullest([references[at] for at in cluster]) for cluster in matches.clusters}
        papers = [
            merged.get(at, one) for at, one in enumerate(references) if firsts.get(at, at) == at and at not in blank
        ]
        with options.output.open("wb") as file:
            file.writelines(written(lambda: papers, options.output.suffix[1:].lower()))
    if options.unsure:
        lines = map(csv_line, _unsure_rows(matches, ids, references))
        options.unsure.write_text("".join(lines), encoding="utf-8-sig", newline="")
    rows = [(id, ids[firsts.get(at, at)]) for at, id in enumerate(ids)]
    if options.json:
        unsure = [{"first": ids[a], "second": ids[b], "reason": reason} for a, b, reason in matches.unsure]
        print(json.dumps({"records": [{"id": id, "cluster": cluster} for id, cluster in rows], "unsure": unsure}))
    else:
        sys.stdout.buffer.writelines(csv_line(list(row)).encode() for row in [("id", "cluster"), *rows])
        sys.stdout.buffer.flush()
    hint = " (--unsure FILE lists them)" if matches.unsure and not (options.unsure or options.json) else ""
    counts = f"Duplicates: {len(firsts) - len(matches.clusters):,}. Unsure pairs, not merged: {len(matches.unsure):,}"
    print(f"Records: {len(ids):,}. {counts}{hint}.", file=sys.stderr)


def _entries(options: argparse.Namespace, ids: list[str]) -> Iterator[tuple[Reference, bool]]:
    """Every entry of every file. Their ids are added to `ids` at the end of each file."""
    names = [path.name for path in options.files]
    for number, path in enumerate(options.files, 1):
        own = []
        with opened(path, options) as file:
            for reference, kept in file.everything():
                own.append(_own_id(reference))
                yield reference, kept
        for problem in file.problems:
            print(f"{path}, {problem}", file=sys.stderr)
        if not all(own) or len(set(own)) < len(own):
            if any(own):
                print(f"{path}: some ids are missing or repeated, so positions are used instead.", file=sys.stderr)
            own = [str(position) for position in range(1, len(own) + 1)]
        prefix = "" if len(names) == 1 else f"{path.name}:" if len(set(names)) == len(names) else f"{number}:"
        ids += [prefix + id for id in own]


def _own_id(reference: Reference) -> str:
    # In Web of Science, ID holds keywords.
    if reference.source == "wos" or "UT" in reference.fields:
        return reference.fields.get("UT", [""])[0]
    found = {simplified(name): values[0] for name, values in reference.fields.items()}
    return next((found[name] for name in _IDS if name in found), "")


def _unsure_rows(matches: Matches, ids: list[str], references: list[Reference]) -> Iterator[list[str]]:
    """Two rows to a pair, so that their values stand one above the other."""
    yield ["pair", "id", "reason", *_SHOWN]
    for number, (*both, reason) in enumerate(matches.unsure, 1):
        for at in both:
            one = references[at]
            values = details(one) | {"authors": "; ".join(one.authors)}
            shown = [values[part] if part in values else str(getattr(one, part) or "") for part in _SHOWN]
            yield [str(number), ids[at], reason, *shown]
