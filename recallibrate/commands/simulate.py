"""Replay a labelled review through the queue, the model and the stopping rule."""

import argparse
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from calibration.embedding_cache import cached_embeddings
from calibration.embeddings import Unavailable
from calibration.review import Floats, Ints, Rules
from recallibrate.cli import CommandError
from recallibrate.commands.checks import check_figures, check_outputs, check_target, checked_table
from recallibrate.commands.printing import aligned
from screening.references.content import decode, load
from screening.references.errors import Unreadable
from screening.references.tables import table_references

if TYPE_CHECKING:
    from calibration.features import Features
    from calibration.simulation import Run


@dataclass(frozen=True)
class Labelled:
    titles: list[str]
    abstracts: list[str]
    truth: Ints
    llm: Floats | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="a table with a title, an abstract and a label for each record")
    add("--label", required=True, metavar="COL", help="1 for an include and 0 for an exclude, in every row")
    add("--criteria", type=Path, metavar="FILE", help="a text file with the question and the inclusion criteria")
    add("--target", type=float, default=Rules.target, help="the recall to reach (default: %(default)s)")
    add("--llm-score", metavar="COL", help="an LLM's P(include) from 0 to 1; blank where it gave no answer")
    add("--order", choices=("doubtful", "likeliest"), default=Rules.order, help="what to read first (%(default)s)")
    add("--stop", choices=("estimate", "audit"), default=Rules.stop, help="the evidence to stop on (%(default)s)")
    add("--seed", type=int, default=Rules.seed, help="for everything random (default: %(default)s)")
    add("--no-embeddings", action="store_true", help="rank on words alone, with no model to download")
    add("--plot", type=Path, metavar="FILE", help="draw the recall curve (.svg, .png or .pdf)")
    add("--json", action="store_true", help="print JSON, with the order of reading")


def run(options: argparse.Namespace) -> None:
    check_target(options.target)
    check_figures(options.plot)
    check_outputs([options.file], options.plot)
    labelled = read_labelled(options.file, options.label, options.llm_score)
    if not options.criteria:
        print("With no --criteria the ranking starts blind, so expect more reading than on the site.", file=sys.stderr)
    features = featurize(labelled, _criteria(options.criteria), embeddings=not options.no_embeddings)

    from calibration.simulation import simulate

    rules = Rules(options.target, options.order, options.stop, options.seed)
    result = simulate(features, labelled.truth, rules, labelled.llm)
    served = labelled.truth[result.order]
    if options.plot:
        from calibration import figures

        figures.save(figures.recall_curve(served, result.stop, options.target), options.plot)
    summary = _summary(result, served)
    if options.json:
        print(
            json.dumps(summary | {"order": result.order.tolist(), "lane": [lane.name.lower() for lane in result.lane]})
        )
        return
    names = ("Read" if name == "stop" else name.replace("_", " ").capitalize() for name in summary)
    values = (f"{value:.1%}" if isinstance(value, float) else value for value in summary.values())
    print(*aligned(*zip(names, values, strict=True)), sep="\n")


def read_labelled(path: Path, label: str, llm_score: str | None = None) -> Labelled:
    with checked_table(path, label, *[llm_score] if llm_score else []) as table:
        references, labels = table_references(table), table.labels(label)
        llm = np.array(table.numbers(llm_score)) if llm_score else None
    if None in labels:
        place = table.places[labels.index(None)]
        raise CommandError(f'{path}: Column "{label}" is blank on {place}. A simulation needs every record\'s label.')
    if llm is not None and np.isnan(llm).all():
        raise CommandError(f'{path}: Column "{llm_score}" is blank in every row.')
    if llm is not None and (outside := (llm < 0) | (llm > 1)).any():
        raise CommandError(f'{path}: On {table.places[outside.argmax()]}, "{llm_score}" is not a probability (0 to 1).')
    return Labelled([each.title for each in references], [each.abstract for each in references], np.array(labels), llm)


def featurize(labelled: Labelled, criteria: str, *, embeddings: bool) -> "Features":
    from calibration.features import build

    titles, abstracts = labelled.titles, labelled.abstracts

    def progress(done: int) -> None:
        print(f"Embedded {done:,} of {len(titles):,} records.", file=sys.stderr)

    if embeddings:
        try:
            return build(titles, abstracts, criteria, cached_embeddings(titles, abstracts, progress))
        except Unavailable as error:
            print(f"{error}\nRanking on words alone.", file=sys.stderr)
    return build(titles, abstracts, criteria)


def _criteria(path: Path | None) -> str:
    try:
        return decode(load(path)) if path and path.stat().st_size else ""
    except Unreadable as error:
        raise CommandError(f"{path}: {error}") from error


def _summary(result: "Run", served: Ints) -> dict[str, float | None]:
    includes, evidence = int(served.sum()), result.fit.evidence
    return {
        "records": len(served),
        "stop": result.stop,
        "share_read": result.stop / len(served),
        "includes": includes,
        "found": evidence.found,
        "recall": evidence.found / includes if includes else None,
        "estimated_recall": evidence.recall,
        "lower_bound": evidence.lower,
    }
